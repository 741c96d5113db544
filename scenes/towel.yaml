# A towel is lowered onto the floor by its upper edge, and folds on itself.
sinew: 1
title: Folding towel
gravity: [0, -9.81, 0]
time: {dt: 0.04, duration: 1.6}
contact: {friction: 0.6}  # with itself
bodies:
  towel:
    mesh:  # it hangs a little askew, which decides the first fold
      sheet: {size: [0.5, 0.06], cells: [40, 2]}
      rotate: {axis: [0, 0, 1], degrees: 88}
      translate: [0, 0.005, 0]
    material: {model: stvk, young: 2.0e+5, poisson: 0.3, density: 200, thickness: 0.002, bending: 0.15}
    damping: {mass: 5}  # stands in for the air
    supports:
      xmax: {move: [0, -0.42, 0], clamp: true}
    probes: [all]
obstacles:
  floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}, friction: 0.6}

# A square of cloth, held by two corners, falls from the horizontal and comes to hang.
sinew: 1
title: Hanging cloth
gravity: [0, -9.81, 0]
time: {dt: auto, duration: 3}  # the largest step that is safely stable
solver: {integrator: symplectic_euler}
bodies:
  cloth:
    mesh: {sheet: {size: [1, 1], cells: [30, 30]}}
    material: {model: springs, stiffness: 100, shear: 10, bend: 1, damping: 0.01, density: 0.2}
    damping: {mass: 2}  # stands in for the air
    sets:
      left: {nearest: [0, 0, 0]}
      right: {nearest: [1, 0, 0]}
    supports:
      left: {fix: xyz}
      right: {move: [-0.2, 0, 0]}  # slides inward over the run, so that the cloth folds
    probes: [zmax]

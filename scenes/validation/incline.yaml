title: A block on a slope of 20 degrees
gravity: [0, -9.81, 0]
time: {dt: 0.01, duration: 10}
bodies:
  block:
    mesh:
      box: {size: [0.1, 0.05, 0.1], cells: [3, 2, 3]}
      rotate: {axis: [0, 0, 1], degrees: -20}
    material: {model: corotational, young: 1.0e+7, poisson: 0.3, density: 1000}
    probes: [all]
obstacles:
  slope: {plane: {point: [0, 0, 0], normal: [0.3420201433256687, 0.9396926207859084, 0]}, friction: 0.4}

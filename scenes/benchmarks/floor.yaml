title: Benchmark beam, size M, falling onto a floor
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 40}
solver:
  integrator: implicit_euler
  cg: {tolerance: 1.0e-5}
bodies:
  beam:
    mesh:
      box: {size: [0.1, 0.1, 0.5], cells: [12, 12, 60], element: tet4}
      rotate: {axis: [1, 0, 0], degrees: -5}
    material: {model: corotational, young: 1.0e+6, poisson: 0.4, density: 1000}
    initial: {velocity: [0, 0, 1]}
obstacles:
  floor: {plane: {point: [0, -0.05, 0], normal: [0, 1, 0]}, friction: 0.5}
output: {every: 40, history_every: 1}

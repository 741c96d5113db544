# A spinning block lands on a slope, by Newmark's rule.
gravity: [0, -9.81, 0]
time: {dt: 0.004, steps: 25}
solver: {integrator: newmark}
bodies:
  block:
    mesh: {box: {size: [0.1, 0.1, 0.1], cells: [4, 4, 4]}, translate: [0, 0.01, 0]}
    material: {model: stable_neo_hookean, young: 3.0e+5, poisson: 0.4, density: 1000}
    initial: {velocity: [0.5, -1, 0], angular_velocity: [0, 3, 5]}
obstacles:
  slope: {plane: {point: [0, 0, 0], normal: [0.2, 1, 0]}, friction: 0.5}

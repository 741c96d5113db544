sinew: 1
title: "A pile of soft cubes and rigid balls"
gravity: [0, -9.81, 0]
time: {dt: 0.02, duration: 0.6}
solver:
  integrator: implicit_euler
  precision: f64
  mass: auto
  spectral_radius: 0.7
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
bodies:
  first:
    mesh:
      box: {size: [0.04, 0.04, 0.04], cells: [3, 3, 3], element: hex8, alternate: false}
      order: 1
      scale: 1
      translate: [-0.043, 0.005, -0.02]
    material: {model: neo_hookean, density: 1000, young: 20000, poisson: 0.4}
    formulation: displacement
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
  second:
    mesh:
      box: {size: [0.04, 0.04, 0.04], cells: [3, 3, 3], element: hex8, alternate: false}
      order: 1
      scale: 1
      translate: [0.003, 0.01, -0.022]
    material: {model: neo_hookean, density: 1000, young: 20000, poisson: 0.4}
    formulation: displacement
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
  third:
    mesh:
      box: {size: [0.04, 0.04, 0.04], cells: [3, 3, 3], element: hex8, alternate: false}
      order: 1
      scale: 1
      rotate: {axis: [0, 1, 0], degrees: 20}
      translate: [-0.025, 0.07, -0.012]
    material: {model: neo_hookean, density: 1000, young: 20000, poisson: 0.4}
    formulation: displacement
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
obstacles:
  dish:
    mesh: {nodes: [[-0.05, 0, -0.035], [0.05, 0, -0.035], [0.05, 0, 0.035], [-0.05, 0, 0.035], [-0.07, 0.09, -0.05], [0.07, 0.09, -0.05], [0.07, 0.09, 0.05], [-0.07, 0.09, 0.05]], quads: [[0, 1, 2, 3], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]], scale: 1, translate: [0, 0, 0]}
    thickness: 0.002
    friction: 0.5
  left:
    sphere: {center: [-0.045, 0.12, 0.002], radius: 0.012}
    friction: 0.5
    free: {density: 7800, axes: xyz, turns: xyz, velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
  right:
    sphere: {center: [0.043, 0.15, -0.003], radius: 0.012}
    friction: 0.5
    free: {density: 7800, axes: xyz, turns: xyz, velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
contact: {friction: 0.5, self: false}
output: {every: 1000000000, history_every: 1000000000, fields: []}

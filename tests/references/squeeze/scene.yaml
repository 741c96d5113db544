sinew: 1
title: "An organ pressed between others"
gravity: [0, 0, 0]
time: {steps: 8, duration: 1}
solver:
  integrator: static
  precision: f64
  mass: auto
  spectral_radius: 0.7
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
bodies:
  organ:
    mesh: {file: "../../../scenes/meshes/organ.msh", order: 1, scale: 0.001, translate: [0, 0, 0]}
    material: {model: neo_hookean, young: 5000, poisson: 0.48}
    formulation: mixed
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
  below:
    mesh:
      box: {size: [0.14, 0.02, 0.1], cells: [7, 2, 5], element: hex8, alternate: false}
      order: 1
      scale: 1
      translate: [-0.07, -0.03, -0.05]
    material: {model: neo_hookean, young: 20000, poisson: 0.48}
    formulation: mixed
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    supports:
      ymin: {set: ymin, fix: xyz}
  above:
    mesh:
      box: {size: [0.14, 0.02, 0.1], cells: [7, 2, 5], element: hex8, alternate: false}
      order: 1
      scale: 1
      translate: [-0.07, 0.029, -0.05]
    material: {model: neo_hookean, young: 20000, poisson: 0.48}
    formulation: mixed
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    supports:
      ymax: {set: ymax, fix: xyz, move: [0, -0.008, 0]}
contact: {friction: 0.1, self: false, ease: 0.25, pairs: {press: {between: [above, organ], ignore: false}}}
output: {every: 1000000000, history_every: 1000000000, fields: []}

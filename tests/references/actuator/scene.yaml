sinew: 1
title: "Pneumatic actuator"
gravity: [0, 0, 0]
time: {steps: 5, duration: 1}
solver:
  integrator: static
  precision: f64
  mass: lumped
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
bodies:
  finger:
    mesh: {file: "../../../scenes/meshes/actuator.msh", order: 2, scale: 0.001, translate: [0, 0, 0]}
    material: {model: neo_hookean, young: 400000, poisson: 0.45}
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    sets:
      tip: {nearest: [0.063, 0, 0]}
    supports:
      root: {set: root, fix: xyz}
      symmetry: {set: symmetry, fix: z}
    loads:
      cavity: {set: cavity, pressure: 20000}
    probes: [tip]
output: {every: 1000000000, history_every: 1000000000, fields: []}

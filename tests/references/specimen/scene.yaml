sinew: 1
title: "Rubber in tension"
gravity: [0, 0, 0]
time: {steps: 6, duration: 1}
solver:
  integrator: static
  precision: f64
  mass: lumped
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
bodies:
  specimen:
    mesh: {file: "../../../scenes/meshes/specimen.msh", order: 2, scale: 0.001, translate: [0, 0, 0]}
    material: {model: mooney_rivlin, c10: 300000, c01: 100000, bulk: 40000000}
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    supports:
      left: {set: left, fix: xyz}
      right: {set: right, fix: xyz, move: [0.06, 0, 0]}
    probes: [right]
output: {every: 1000000000, history_every: 1000000000, fields: []}

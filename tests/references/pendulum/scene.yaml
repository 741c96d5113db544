sinew: 1
title: "Spring pendulum"
gravity: [0, -9.81, 0]
time: {dt: 0.002, duration: 30}
solver:
  integrator: rk4
  precision: f64
  mass: lumped
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
bodies:
  pendulum:
    mesh: {nodes: [[0, 0, 0], [0, -0.75, 0]], lines: [[0, 1]], order: 1, scale: 1, translate: [0, 0, 0]}
    material: {model: springs, stiffness: 39.24, damping: 0, shear: 39.24, bend: 0, rest_scale: 1}
    masses:
      all: 1
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0.03, 0, 0], angular_velocity: [0, 0, 0]}
    sets:
      pivot: {nodes: [0]}
      bob: {nodes: [1]}
    supports:
      pivot: {set: pivot, fix: xyz}
    probes: [bob]
output: {every: 1000000000, history_every: 1000000000, fields: []}

sinew: 1
title: "Hanging cloth"
gravity: [0, -9.81, 0]
time: {dt: auto, duration: 3}
solver:
  integrator: symplectic_euler
  precision: f64
  mass: lumped
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
bodies:
  cloth:
    mesh:
      sheet: {size: [1, 1], cells: [30, 30]}
      order: 1
      scale: 1
      translate: [0, 0, 0]
    material: {model: springs, density: 0.2, stiffness: 100, damping: 0.01, shear: 10, bend: 1, rest_scale: 1}
    damping: {mass: 2, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    sets:
      left: {nearest: [0, 0, 0]}
      right: {nearest: [1, 0, 0]}
    supports:
      left: {set: left, fix: xyz}
      right: {set: right, fix: xyz, move: [-0.2, 0, 0]}
    probes: [zmax]
output: {every: 1000000000, history_every: 1000000000, fields: []}

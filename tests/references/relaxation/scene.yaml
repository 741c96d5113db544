sinew: 1
title: "Ramp and hold"
gravity: [0, 0, 0]
time: {dt: 0.1, duration: 4}
solver:
  integrator: static
  precision: f64
  mass: auto
  spectral_radius: 0.7
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
curves:
  ramp: [[0, 0], [0.5, 1]]
bodies:
  slab:
    mesh:
      box: {size: [0.012, 0.008, 0.012], cells: [6, 4, 6], element: hex8, alternate: false}
      order: 1
      scale: 1
      translate: [0, 0, 0]
    material: {model: ogden, terms: [{mu: 2000, alpha: -8}], bulk: 100000, prony: [{g: 0.5, tau: 0.3}, {g: 0.2, tau: 2}]}
    formulation: mixed
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    supports:
      ymin: {set: ymin, fix: xyz}
      xmin: {set: xmin, fix: x}
      zmin: {set: zmin, fix: z}
obstacles:
  ball:
    sphere: {center: [0, 0.016, 0], radius: 0.008}
    friction: 0
    move: [0, -0.002, 0]
    curve: ramp
output: {every: 1000000000, history_every: 1000000000, fields: []}

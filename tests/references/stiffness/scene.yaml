sinew: 1
title: "Gel under a punch"
gravity: [0, 0, 0]
time: {steps: 4, duration: 1}
solver:
  integrator: static
  precision: f64
  mass: lumped
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
bodies:
  gel:
    mesh:
      box: {size: [0.04, 0.02, 0.04], cells: [12, 6, 12], element: hex8}
      order: 1
      scale: 1
      translate: [0, 0, 0]
    material: {model: neo_hookean, young: 10000, poisson: 0.4}
    damping: {mass: 0, stiffness: 0}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    sets:
      punch: {box: [[0.013, 0.02, 0.013], [0.027, 0.02, 0.027]]}
    supports:
      ymin: {set: ymin, fix: xyz}
      punch: {set: punch, fix: "y", move: [0, -0.002, 0]}
    probes: [punch]
output: {every: 1000000000, history_every: 1000000000, fields: []}

sinew: 1
title: "Organ, poked"
gravity: [0, 0, 0]
time: {dt: 0.025, duration: 1}
solver:
  integrator: implicit_euler
  precision: f64
  mass: lumped
  cg: {tolerance: 1.0e-06, max_iterations: 10000, preconditioner: auto, unconverged: stop}
  newton: auto
curves:
  press: [[0, 0], [0.4, 1], [0.5, 1], [0.7, 0]]
bodies:
  organ:
    mesh: {file: "../../../scenes/meshes/organ.msh", order: 2, scale: 0.001, translate: [0, 0, 0]}
    material: {model: neo_hookean, density: 1060, young: 5000, poisson: 0.45}
    regions:
      lump:
        set: lump
        material: {model: neo_hookean, density: 1100, young: 50000, poisson: 0.45}
    damping: {mass: 0, stiffness: 0.02}
    initial: {velocity: [0, 0, 0], angular_velocity: [0, 0, 0]}
    sets:
      finger:
        sphere: {center: [0, 0.03, 0], radius: 0.018}
      dent: {nearest_boundary: [0, 0.03, 0]}
    supports:
      underside: {set: underside, fix: xyz}
    loads:
      finger: {set: finger, force: [0, -0.8, 0], curve: press}
    probes: [dent]
output: {every: 1000000000, history_every: 1000000000, fields: []}

sinew: 1
title: "Two bodies"
gravity: [0, -9.81, 0]
gravity_curve: ramp
time: {dt: 0.01, duration: 2}
solver: {integrator: newmark, precision: f32, mass: consistent, cg: {tolerance: 1e-5, preconditioner: jacobi}, newton: {max_iterations: 9}}
curves:
  ramp: [[0, 0], [1, 1]]
bodies:
  beam:
    mesh: {box: {size: [1, 1, 5], cells: [1, 1, 2], element: tet4}, order: 2, scale: 0.1, rotate: {axis: [0, 1, 0], degrees: 30}}
    material: &soft {model: corotational, young: 1e6, poisson: 0.4, density: 1000}
    regions:
      tip: {material: {<<: *soft, young: 2e6}}
    damping: {mass: 0.1, stiffness: 0.01}
    initial: {velocity: [0, 0, 1], angular_velocity: [1, 0, 0]}
    sets:
      tip: {sphere: {center: [0, 0, 0.5], radius: 0.3}}
      corner: {nearest: [0, 0, 0]}
    supports:
      zmin: {fix: xz, move: [0, 0, 0.1], curve: ramp}
    loads:
      push: {set: zmax, pressure: 10}
    probes: [corner]
  chain:
    mesh:
      nodes: [[0, 0, 0], [1, 0, 0]]
      lines:
        - [0, 1]
    material: {model: springs, stiffness: 10, mass: 1}
    masses: {all: 0.5}
output: {every: 5, fields: [velocity, stress]}

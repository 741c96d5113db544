# A damped shell whose clamps let go in turn: one within the sheet, and one that turns its edge.
gravity: [0, -9.81, 0]
time: {dt: 0.005, steps: 8}
solver: {integrator: newmark}
bodies:
  flap:
    mesh:
      nodes: [[0, 0, 0], [0, 0, 0.1], [0.1, 0, 0.12], [0.1, 0, 0], [0.2, 0, 0.1], [0.17, 0, -0.02]]
      triangles: [[0, 1, 2], [0, 2, 3], [3, 2, 5], [2, 4, 5]]
      refine: 2
    material: {model: stvk, young: 1.0e+6, poisson: 0.3, density: 1000, thickness: 0.01}
    sets:
      edge: {box: [[-1, -1, -1], [0.001, 1, 1]]}
      middle: {box: [[0.099, -1, -1], [0.101, 1, 1]]}
    damping: {stiffness: 0.002}
    supports:
      edge: {clamp: true, until: 0.03, rotate: {axis: [0, 0, 1], degrees: 5}}
      middle: {clamp: true, until: 0.015}

# A split matrix also serves the solve for the first acceleration.
gravity: [0, -9.81, 0]
time: {dt: 0.002, steps: 1}
solver: {integrator: newmark, cg: {max_iterations: 200}}
bodies:
  slab:
    mesh: {box: {size: [0.1, 0.1, 0.12], cells: [9, 9, 10], element: tet10}}
    material: {model: corotational, young: 2.0e+4, poisson: 0.3, density: 1000}
    supports: {zmin: {fix: xyz}}

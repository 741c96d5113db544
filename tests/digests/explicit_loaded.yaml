# The explicit kernel for corotational tet4 under a load, without damping.
time: {dt: auto, steps: 40}
solver: {integrator: rk4}
bodies:
  beam:
    mesh: {box: {size: [0.1, 0.1, 0.5], cells: [4, 4, 20], element: tet4}}
    material: {model: corotational, young: 1.0e+5, poisson: 0.4, density: 1000}
    supports: {zmin: {fix: xyz}}
    loads: {ymax: {pressure: 200}}
output: {every: 40}

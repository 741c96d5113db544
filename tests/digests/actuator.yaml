# Statics on tet10 with two hyperelastic regions, follower pressure and the multilevel preconditioner.
time: {steps: 2}
solver: {integrator: static}
bodies:
  bar:
    mesh: {box: {size: [0.02, 0.02, 0.1], cells: [2, 2, 6], element: tet4}, order: 2}
    material: {model: neo_hookean, young: 2.0e+5, poisson: 0.45}
    sets: {root: {box: [[0, 0, 0], [0.02, 0.02, 0.05]]}}
    regions: {root: {material: {model: mooney_rivlin, c10: 5.0e+4, c01: 2.0e+4, bulk: 1.0e+6}}}
    supports: {zmin: {fix: xyz}}
    loads: {ymax: {pressure: 600}}
output: {every: 1, fields: [stress, force]}

title: Benchmark block, a rubber cube compressed by 30 % between bonded platens
time: {steps: 6}
solver: {integrator: static}
bodies:
  block:
    mesh: {box: {size: [0.04, 0.04, 0.04], cells: [23, 23, 23], element: tet4}, order: 2}
    material: {model: neo_hookean, c10: 5.0e+4, bulk: 5.0e+6}
    supports:
      zmin: {fix: xyz}
      zmax: {move: [0, 0, -0.012]}
output: {every: 6}

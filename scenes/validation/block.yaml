title: A rubber block between bonded platens, compressed by 30 %
time: {steps: 6}
solver: {integrator: static}
bodies:
  block:
    mesh: {file: meshes/block.msh}
    material: {model: neo_hookean, c10: 5.0e+4, bulk: 5.0e+6}
    supports:
      bottom: {fix: xyz}
      top: {move: [0, 0, -0.012]}
    probes: [bulge]
output: {fields: [displacement, von_mises]}

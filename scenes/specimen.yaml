# A tensile test: one grip pulls a rubber dumbbell to twice its length. For the force curve, plot
# specimen.right.fx against specimen.right.ux from history.csv.
sinew: 1
title: Rubber in tension
time: {steps: 6}
solver: {integrator: static}
bodies:
  specimen:
    mesh: {file: meshes/specimen.msh, scale: 0.001, order: 2}
    material: {model: mooney_rivlin, c10: 3.0e+5, c01: 1.0e+5, bulk: 4.0e+7}
    supports:
      left: {fix: xyz}
      right: {move: [0.06, 0, 0]}
    probes: [right]
output: {fields: [stress, von_mises]}

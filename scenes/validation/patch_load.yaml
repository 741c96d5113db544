# A quarter of the block of Reese, Wriggers and Reddy (2000), in a neo-Hookean rubber.
title: A partly loaded rubber block
time: {steps: 8}
solver: {integrator: static}
bodies:
  block:
    mesh: {box: {size: [0.01, 0.01, 0.01], cells: [8, 8, 8], element: hex8, alternate: true}}
    material: {model: neo_hookean, c10: 5.0e+4, bulk: 1.0e+8}
    formulation: mixed
    sets:
      patch: {box: [[0, 0, 0.01], [0.005, 0.005, 0.01]]}
      corner: {nearest: [0, 0, 0.01]}
    supports:
      xmin: {fix: x}
      ymin: {fix: y}
      zmin: {fix: z}
      zmax: {fix: xy}
    loads:
      patch: {traction: [0, 0, -4.0e+5]}
    probes: [corner]

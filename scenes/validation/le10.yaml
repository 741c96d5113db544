title: NAFEMS LE10, a quarter of a thick elliptic plate under pressure
time: {steps: 1}
solver: {integrator: static}
bodies:
  plate:
    mesh: {file: meshes/le10.msh}
    material: {model: linear, young: 2.1e+11, poisson: 0.3}
    supports:
      sym_x: {fix: x}
      sym_y: {fix: y}
      outer: {fix: xy}
      outer_midline: {fix: z}
    loads:
      top: {pressure: 1.0e+6}
    probes: [D]
output: {fields: [displacement, stress]}

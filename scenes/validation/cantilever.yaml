title: Linear cantilever under a tip load
time: {steps: 1}
solver: {integrator: static}
bodies:
  beam:
    mesh: {file: meshes/cantilever_tet10.msh}
    material: {model: linear, young: 2.0e+9, poisson: 0.3, density: 1200}
    supports:
      clamp: {fix: xyz}
    loads:
      tip: {traction: [0, 0, -2000]}
    probes: [corner]
output: {fields: [displacement, von_mises]}

title: An octant of a thick rubber sphere, inflated
time: {steps: 7}
solver: {integrator: static}
bodies:
  sphere:
    mesh: {file: meshes/sphere.msh}
    material: {model: neo_hookean, c10: 5.0e+4, bulk: 1.0e+7}
    supports:
      sym_x: {fix: x}
      sym_y: {fix: y}
      sym_z: {fix: z}
    loads:
      inner: {pressure: 7.0e+4}
output: {fields: [displacement, von_mises]}

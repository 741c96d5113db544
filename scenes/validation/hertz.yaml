title: A rigid sphere pressed into a quarter of a large block
time: {steps: 1}
solver: {integrator: static}
bodies:
  block:
    mesh: {file: meshes/hertz.msh, order: 2}
    material: {model: linear, young: 1.0e+6, poisson: 0.3}
    supports:
      sym_x: {fix: x}
      sym_z: {fix: z}
      bottom: {fix: xyz}
obstacles:
  ball: {sphere: {center: [0, 0.1, 0], radius: 0.1}, move: [0, -0.00025, 0]}
output: {fields: [displacement, von_mises, contact_force]}

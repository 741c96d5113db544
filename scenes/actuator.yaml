# A silicone finger bends as air fills its chambers. The mesh is one half of it, so you can see inside.
sinew: 1
title: Pneumatic actuator
time: {steps: 5}  # the pressure rises in five equal parts
solver: {integrator: static}
bodies:
  finger:
    mesh: {file: meshes/actuator.msh, scale: 0.001, order: 2}  # from millimetres; tet4 would lock
    material: {model: neo_hookean, young: 4.0e+5, poisson: 0.45}
    sets:
      tip: {nearest: [0.063, 0, 0]}
    supports:
      root: {fix: xyz}  # root, symmetry and cavity are groups of the mesh
      symmetry: {fix: z}
    loads:
      cavity: {pressure: 2.0e+4}  # follows the walls as they turn and stretch
    probes: [tip]
output: {fields: [von_mises]}

# A round probe sinks 12 mm into soft tissue, beside a stiff lump. For the force-depth curve, plot probe.fy
# against probe.uy from history.csv.
sinew: 1
title: Organ, indented
time: {steps: 12}
solver: {integrator: static}
bodies:
  organ:
    mesh: {file: meshes/organ.msh, scale: 0.001, order: 2}  # from millimetres; its top is at y = 0.03
    material: {model: neo_hookean, young: 5.0e+3, poisson: 0.45}
    regions:
      lump: {material: {model: neo_hookean, young: 5.0e+4, poisson: 0.45}}
    supports:
      underside: {fix: xyz}  # lump and underside are groups of the mesh
obstacles:
  probe:
    capsule: {from: [0, 0.038, 0], to: [0, 0.06, 0], radius: 0.008}
    friction: 0.2
    move: [0, -0.012, 0]  # at a steady rate, since it has no curve
output: {fields: [von_mises, contact_force]}

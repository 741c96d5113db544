# A fingertip's force presses on soft tissue beside a stiff lump, and lets go.
sinew: 1
title: Organ, poked
time: {dt: 0.025, duration: 1}
curves:
  press: [[0, 0], [0.4, 1], [0.5, 1], [0.7, 0]]
bodies:
  organ:
    mesh: {file: meshes/organ.msh, scale: 0.001, order: 2}
    material: {model: neo_hookean, young: 5.0e+3, poisson: 0.45, density: 1060}
    regions:
      lump: {material: {model: neo_hookean, young: 5.0e+4, poisson: 0.45, density: 1100}}
    damping: {stiffness: 0.02}
    sets:
      finger: {sphere: {center: [0, 0.03, 0], radius: 0.018}}
      dent: {nearest_boundary: [0, 0.03, 0]}
    supports:
      underside: {fix: xyz}
    loads:
      finger: {force: [0, -0.8, 0], curve: press}
    probes: [dent]
output: {fields: [von_mises]}

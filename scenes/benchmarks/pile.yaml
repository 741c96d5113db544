# 27 cubes fall in three staggered layers, and topple. The benchmark also sets each cube's cells to 16 a side.
# The constants give the energy that libuipc has for a Young's modulus of 1e5 and a Poisson's ratio of 0.4.
title: A pile of soft cubes
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 100}
contact: {friction: 0.3}
obstacles:
  floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}, friction: 0.3}
output: {every: 10}
bodies:
  c0:
    mesh: {box: &cube {size: [0.1, 0.1, 0.1], cells: [8, 8, 8]}, translate: [0.00, 0.02, 0.00]}
    material: &gel {model: stable_neo_hookean, young: 129720.85, poisson: 0.362069, density: 1000}
  c1: {mesh: {box: *cube, translate: [0.00, 0.02, 0.12]}, material: *gel}
  c2: {mesh: {box: *cube, translate: [0.00, 0.02, 0.24]}, material: *gel}
  c3: {mesh: {box: *cube, translate: [0.03, 0.14, 0.02]}, material: *gel}
  c4: {mesh: {box: *cube, translate: [0.03, 0.14, 0.14]}, material: *gel}
  c5: {mesh: {box: *cube, translate: [0.03, 0.14, 0.26]}, material: *gel}
  c6: {mesh: {box: *cube, translate: [0.06, 0.26, 0.04]}, material: *gel}
  c7: {mesh: {box: *cube, translate: [0.06, 0.26, 0.16]}, material: *gel}
  c8: {mesh: {box: *cube, translate: [0.06, 0.26, 0.28]}, material: *gel}
  c9: {mesh: {box: *cube, translate: [0.12, 0.02, 0.00]}, material: *gel}
  c10: {mesh: {box: *cube, translate: [0.12, 0.02, 0.12]}, material: *gel}
  c11: {mesh: {box: *cube, translate: [0.12, 0.02, 0.24]}, material: *gel}
  c12: {mesh: {box: *cube, translate: [0.15, 0.14, 0.02]}, material: *gel}
  c13: {mesh: {box: *cube, translate: [0.15, 0.14, 0.14]}, material: *gel}
  c14: {mesh: {box: *cube, translate: [0.15, 0.14, 0.26]}, material: *gel}
  c15: {mesh: {box: *cube, translate: [0.18, 0.26, 0.04]}, material: *gel}
  c16: {mesh: {box: *cube, translate: [0.18, 0.26, 0.16]}, material: *gel}
  c17: {mesh: {box: *cube, translate: [0.18, 0.26, 0.28]}, material: *gel}
  c18: {mesh: {box: *cube, translate: [0.24, 0.02, 0.00]}, material: *gel}
  c19: {mesh: {box: *cube, translate: [0.24, 0.02, 0.12]}, material: *gel}
  c20: {mesh: {box: *cube, translate: [0.24, 0.02, 0.24]}, material: *gel}
  c21: {mesh: {box: *cube, translate: [0.27, 0.14, 0.02]}, material: *gel}
  c22: {mesh: {box: *cube, translate: [0.27, 0.14, 0.14]}, material: *gel}
  c23: {mesh: {box: *cube, translate: [0.27, 0.14, 0.26]}, material: *gel}
  c24: {mesh: {box: *cube, translate: [0.30, 0.26, 0.04]}, material: *gel}
  c25: {mesh: {box: *cube, translate: [0.30, 0.26, 0.16]}, material: *gel}
  c26: {mesh: {box: *cube, translate: [0.30, 0.26, 0.28]}, material: *gel}

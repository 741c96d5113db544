# A square metre of cloth falls over a ball, and folds on itself. The benchmark also takes 255 cells a side.
# Along the grid, libuipc's hinges are six times as stiff as a plate of this thickness, hence `bending`.
title: A draped cloth, 128 x 128 nodes
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 100}
contact: {friction: 0.3}
bodies:
  cloth:
    mesh: {sheet: {size: [1, 1], cells: [127, 127]}, translate: [-0.5, 0.62, -0.5]}
    material: {model: neo_hookean, young: 1.0e+5, poisson: 0.3, density: 200, thickness: 0.001, bending: 6}
    probes: [all]
obstacles:
  floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}, friction: 0.3}
  ball: {sphere: {center: [0, 0.4, 0], radius: 0.2}, friction: 0.3}
output: {every: 10}

# A pyramid's tip and a ball press into a block that only the floor's friction holds.
time: {steps: 4}
solver: {integrator: static}
bodies:
  block:
    mesh: {box: {size: [0.1, 0.05, 0.1], cells: [3, 2, 3]}, order: 2}
    material: {model: neo_hookean, young: 1.0e+5, poisson: 0.4}
obstacles:
  floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}, friction: 0.8}
  ball: {sphere: {center: [0.07, 0.08, 0.07], radius: 0.03}, friction: 0.3, move: [0, -0.005, 0]}
  tip:
    mesh:
      nodes: [[0.03, 0.05, 0.027], [0, 0.07, 0], [0.06, 0.07, 0], [0.03, 0.07, 0.06]]
      triangles: [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]]
    friction: 0.5
    move: [0, -0.003, 0]

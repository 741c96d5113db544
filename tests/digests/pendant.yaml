# A spinning brick is tied to the side of a rubber bar's end, and swings down onto a floor.
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 8}
solver: {integrator: generalized_alpha}
bodies:
  bar:
    mesh: {box: {size: [0.1, 0.02, 0.02], cells: [5, 1, 1], element: hex8}}
    material: {model: neo_hookean, young: 2.0e+5, poisson: 0.3, density: 1000}
    supports: {xmin: {}}
obstacles:
  floor: {plane: {point: [0, -0.02, 0], normal: [0, 1, 0]}, friction: 0.4}
  brick: {box: {center: [0.11, 0.01, 0.02], size: [0.02, 0.03, 0.04]}, free: {density: 3000, angular_velocity: [2, 0, 0]}}
ties:
  glue: {from: bar.xmax, to: brick}

# Iterated implicit Euler on tet4 and springs together, with no support.
time: {dt: 0.02, steps: 5}
solver: {newton: {}, cg: {preconditioner: multilevel}}
bodies:
  block:
    mesh: {box: {size: [0.3, 0.1, 0.1], cells: [9, 4, 4], element: tet4}}
    material: {model: neo_hookean_log, young: 1.0e+5, poisson: 0.4, density: 1000}
    damping: {stiffness: 0.01}
    initial: {angular_velocity: [2, 9, 4]}
  net:
    mesh: {sheet: {size: [0.3, 0.3], cells: [8, 8]}, translate: [0, 1, 0]}
    material: {model: springs, stiffness: 100, damping: 0.1, mass: 0.1}
    initial: {angular_velocity: [0, 12, 1]}
output: {every: 5}

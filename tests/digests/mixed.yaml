# Explicit steps of several bodies at once: springs with bending, tets, hexes, loads and a moving support.
gravity: [0, -9.81, 0]
time: {dt: auto, steps: 101}
solver: {integrator: symplectic_euler}
curves: {pulse: [[0, 0], [0.004, 1], [0.01, 0]]}
bodies:
  flag:
    mesh: {sheet: {size: [0.3, 0.2], cells: [17, 11]}}
    material: {model: springs, stiffness: 50, damping: 0.01, bend: 5, rest_scale: 0.98, density: 0.5}
    damping: {stiffness: 1.0e-4}
    supports: {xmin: {move: [0, 0.01, 0]}}
    loads: {all: {pressure: 20, curve: pulse}}
  jelly:
    mesh: {box: {size: [0.1, 0.1, 0.1], cells: [4, 3, 3], element: tet4}, translate: [1, 0, 0]}
    material: {model: stable_neo_hookean, young: 1.0e+5, poisson: 0.4, density: 1000}
    initial: {angular_velocity: [3, 10, 1]}
  block:
    mesh: {box: {size: [0.1, 0.1, 0.1], cells: [3, 3, 4], element: hex8}, translate: [2, 0, 0]}
    material: {model: stvk, young: 1.0e+5, poisson: 0.3, density: 1000}
    damping: {mass: 1, stiffness: 1.0e-4}
    supports: {ymin: {fix: y}}
    loads: {ymax: {force: [5, -50, 0], curve: pulse}}
output: {every: 33}

# The explicit kernel for corotational tet4 under gravity alone.
gravity: [0, -9.81, 0]
time: {dt: auto, steps: 61}
solver: {integrator: symplectic_euler}
bodies:
  beam:
    mesh: {box: {size: [0.1, 0.1, 0.5], cells: [4, 4, 20], element: tet4}}
    material: {model: corotational, young: 1.0e+5, poisson: 0.4, density: 1000}
    damping: {mass: 2}
    supports: {zmin: {fix: xyz}}
output: {every: 61}

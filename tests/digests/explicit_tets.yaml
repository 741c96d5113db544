# Explicit steps of corotational tet4 with damping.
gravity: [0, -9.81, 0]
time: {dt: auto, steps: 60}
solver: {integrator: rk4}
bodies:
  beam:
    mesh: {box: {size: [0.1, 0.1, 0.5], cells: [4, 4, 20], element: tet4}}
    material: {model: corotational, young: 1.0e+5, poisson: 0.4, density: 1000}
    damping: {stiffness: 1.0e-4}
    supports: {zmin: {fix: xyz}}
output: {every: 60}

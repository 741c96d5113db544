# Newmark on hex8 with consistent mass, Rayleigh damping and a turning support.
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 6}
solver: {integrator: newmark, mass: consistent}
bodies:
  bar:
    mesh: {box: {size: [0.1, 0.1, 0.4], cells: [3, 3, 10], element: hex8}}
    material: {model: corotational, young: 1.0e+6, poisson: 0.3, density: 1000}
    damping: {mass: 0.5, stiffness: 0.002}
    supports:
      zmin: {fix: xyz}
      zmax: {rotate: {axis: [0, 0, 1], center: [0.05, 0.05, 0], degrees: 40}}
output: {every: 3, fields: [von_mises]}

title: Turek-Hron CSM3, a flag that swings under gravity
gravity: [0, -2, 0]
time: {dt: 0.005, duration: 10}
solver: {integrator: newmark, mass: consistent}
bodies:
  flag:
    mesh: {file: meshes/flag_tet10_coarse.msh}
    material: {model: stvk, young: 1.4e+6, poisson: 0.4, density: 1000}
    supports:
      clamp: {fix: xyz}
      back: {fix: z} # these two make it plane strain
      front: {fix: z}
    probes: [A]
output: {history_every: 1}

title: Turek-Hron CSM1, a flag at rest under gravity
gravity: [0, -2, 0]
time: {steps: 1}
solver: {integrator: static}
bodies:
  flag:
    mesh: {file: meshes/flag_tet10.msh}
    material: {model: stvk, young: 1.4e+6, poisson: 0.4, density: 1000}
    supports:
      clamp: {fix: xyz}
      back: {fix: z} # these two make it plane strain
      front: {fix: z}
    probes: [A]
output: {fields: [displacement]}

title: A clamped beam that swings freely after a pulse of gravity
gravity: [0, 0, -1]
gravity_curve: pulse
curves:
  pulse: [[0, 0], [0.05, 1], [0.1, 0]] # slow enough to leave the higher modes almost still
time: {dt: 0.005, steps: 80}
solver: {integrator: newmark, mass: consistent}
bodies:
  beam:
    mesh: {file: meshes/vibration_tet10.msh}
    material: {model: linear, young: 5.0e+6, poisson: 0.35, density: 1100}
    sets:
      end: {box: [[0.2, 0, 0], [0.2, 0.03, 0.012]]}
    supports:
      clamp: {fix: xyz}
    probes: [end]
output: {history_every: 1}

# How stiff is a gel that takes a given force to press? A flat punch sinks 2 mm into a block of it. Sweep the
# modulus, and look up the measured force in the column gel.punch.fy:
#
#   sinew sweep scenes/stiffness.yaml --vary bodies.gel.material.young=1e3:1e5:9:log
#   sinew view out/stiffness
sinew: 1
title: Gel under a punch
time: {steps: 4}
solver: {integrator: static}
bodies:
  gel:
    mesh: {box: {size: [0.04, 0.02, 0.04], cells: [12, 6, 12], element: hex8}}
    material: {model: neo_hookean, young: 1.0e+4, poisson: 0.4}
    sets:
      punch: {box: [[0.013, 0.02, 0.013], [0.027, 0.02, 0.027]]}
    supports:
      ymin: {fix: xyz}
      punch: {fix: y, move: [0, -0.002, 0]}  # free to slide, as if oiled
    probes: [punch]

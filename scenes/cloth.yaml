# A square of cloth falls on a ball, where friction holds it, and settles into folds.
sinew: 1
title: Draped cloth
gravity: [0, -9.81, 0]
time: {dt: auto, duration: 2}  # the largest step that is safely stable
solver: {integrator: symplectic_euler}
bodies:
  cloth:
    mesh: {sheet: {size: [1, 1], cells: [40, 40]}, translate: [-0.5, 0.3, -0.5]}
    # Weak shear springs let it follow the ball, and bend springs keep the folds round.
    material: {model: springs, stiffness: 100, shear: 2, bend: 0.5, damping: 0.005, density: 0.2}
    damping: {mass: 4}  # stands in for the air
    probes: [all]
obstacles:
  ball: {sphere: {center: [0, 0, 0], radius: 0.25}, friction: 0.5}

# A weight on a spring, tuned so that it bounces twice as fast as it swings. It starts out bouncing, and the
# energy passes into a swing and back: plot pendulum.bob.ux and .uy from history.csv.
sinew: 1
title: Spring pendulum
gravity: [0, -9.81, 0]
time: {dt: 0.002, duration: 30}
solver: {integrator: rk4}
bodies:
  pendulum:
    mesh: {nodes: [[0, 0, 0], [0, -0.75, 0]], lines: [[0, 1]]}
    material: {model: springs, stiffness: 39.24}  # the weight stretches it to 1 m
    sets:
      pivot: {nodes: [0]}
      bob: {nodes: [1]}
    masses: {all: 1}
    initial: {velocity: [0.03, 0, 0]}  # a nudge to the side
    supports:
      pivot: {fix: xyz}
    probes: [bob]
output: {every: 15}

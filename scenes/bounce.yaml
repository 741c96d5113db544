# A soft ball is tossed on a table. It flattens and bounces, and friction sets it spinning. Plot ball.all.uy and
# table.fy from history.csv.
sinew: 1
title: Bouncing ball
gravity: [0, -9.81, 0]
time: {dt: auto, duration: 1.5}
solver: {integrator: symplectic_euler}  # implicit_euler would damp the bounce away
bodies:
  ball:
    mesh: {file: meshes/ball.msh, scale: 0.001, translate: [0, 0.25, 0]}
    material: {model: stable_neo_hookean, young: 4.0e+4, poisson: 0.4, density: 1000}
    damping: {stiffness: 2.0e-4}
    initial: {velocity: [0.4, 0, 0]}
    probes: [all]
obstacles:
  table: {box: {center: [0.25, -0.01, 0], size: [0.7, 0.02, 0.3]}, friction: 0.5}
output: {history_every: 10, fields: [velocity, von_mises]}  # a bounce lasts only two or three frames

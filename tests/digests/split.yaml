# Large enough for a split matrix in f64, with tails, a queue of entries and guesses.
gravity: [0, -9.81, 0]
time: {dt: 0.002, steps: 3}
bodies:
  slab:
    mesh: {box: {size: [0.1, 0.1, 0.12], cells: [9, 9, 10], element: tet10}}
    material: {model: corotational, young: 2.0e+4, poisson: 0.3, density: 1000}
    supports: {zmin: {fix: xyz}}

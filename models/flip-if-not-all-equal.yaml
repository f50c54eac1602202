description: Flip with probability alpha, unless the three cells are equal
states: [0, 1]
parameters: {alpha: 0.45}
neighbors: {x: -1, y: 0, z: 1}
rule:
  - probability: alpha
    next: if(x == y and y == z, y, 1 - y)
  - probability: rest
    next: y

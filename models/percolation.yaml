description: The greatest of three cells with probability alpha, otherwise 0
states: [0, 1]
parameters: {alpha: 0.45}
neighbors: {x: -1, y: 0, z: 1}
rule:
  - probability: alpha
    next: max(x, y, z)
  - probability: rest
    next: 0

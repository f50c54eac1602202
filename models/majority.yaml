description: Majority of three cells with probability alpha, otherwise flip
states: [0, 1]
parameters: {alpha: 0.45}
neighbors: {x: -1, y: 0, z: 1}
rule:
  - probability: alpha
    next: x + y + z >= 2
  - probability: rest
    next: 1 - y

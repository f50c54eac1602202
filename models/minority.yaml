description: Minority of three cells with probability alpha, otherwise no change
states: [0, 1]
parameters: {alpha: 0.45}
neighbors: {x: -1, y: 0, z: 1}
rule:
  - probability: alpha
    next: x + y + z <= 1
  - probability: rest
    next: y

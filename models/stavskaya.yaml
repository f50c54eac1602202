description: The greater of two cells with probability alpha, otherwise 0
states: [0, 1]
parameters: {alpha: 0.6}
neighbors: {x: 0, y: 1}
rule:
  - probability: alpha
    next: max(x, y)
  - probability: rest
    next: 0

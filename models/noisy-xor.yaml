description: The sum of two cells modulo 2, flipped with probability epsilon
states: [0, 1]
parameters: {epsilon: 0.2}
neighbors: {x: 0, y: 1}
rule:
  - probability: epsilon
    next: (x + y + 1) % 2
  - probability: rest
    next: (x + y) % 2

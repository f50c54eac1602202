description: A particle appears with probability p where both cells are empty
states: [0, 1]
parameters: {p: 0.3}
neighbors: {x: 0, y: 1}
rule:
  - probability: p
    next: x == 0 and y == 0
  - probability: rest
    next: 0

description: Majority of a cell and its north and east neighbours, flipped with probability epsilon
states: [0, 1]
parameters: {epsilon: 0.15}
neighbors: [[0, 0], [1, 0], [0, 1]]
rule:
  - probability: epsilon
    next: count(1) < 2
  - probability: rest
    next: count(1) >= 2

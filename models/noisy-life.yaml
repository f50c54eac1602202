description: Conway's Game of Life, flipped with probability epsilon
states: [0, 1]
parameters: {epsilon: 0.42}
neighbors: moore
let:
  lives: count(1) == 3 or (self == 1 and count(1) == 2)
rule:
  - probability: epsilon
    next: not lives
  - probability: rest
    next: lives

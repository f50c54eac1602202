description: Heat bath of the Ising model, with all spins redrawn at once
states: [-1, 1]
parameters: {beta: 0.3, h: 0}
neighbors: von-neumann
let:
  field: count(1) - count(-1) + h
rule:  # neither is a difference, so a rare flip keeps all its digits
  - probability: 1 / (1 + exp(-2 * beta * field))
    next: 1
  - probability: 1 / (1 + exp(2 * beta * field))
    next: -1

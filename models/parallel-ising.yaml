description: Heat bath of the Ising model, with all spins redrawn at once
states: [-1, 1]
parameters: {beta: 0.3, h: 0}
neighbors: von-neumann
let:
  field: count(1) - count(-1) + h
rule:
  - probability: (1 + tanh(beta * field)) / 2
    next: 1
  - probability: rest
    next: -1

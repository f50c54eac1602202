description: Trees grow, and catch fire from a neighbour unless immune, or from lightning
states: [empty, tree, fire]
parameters: {growth: 0.3, lightning: 0.1, immunity: 0.6}
require: [0 <= lightning <= 1, 0 <= immunity <= 1]
neighbors: von-neumann
rule:
  - from: empty
    probability: growth
    next: tree
  - from: tree
    probability: 1 - (1 - lightning) * if(count(fire) > 0, immunity, 1)
    next: fire
  - from: fire
    probability: 1
    next: empty
  - probability: rest
    next: self

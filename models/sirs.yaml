description: An epidemic with infection by each neighbour or from outside, recovery and lost immunity
states: [S, I, R]
# With imports = 0, everyone susceptible is an absorbing configuration.
parameters: {infection: 0.1, recovery: 0.5, waning: 0.2, imports: 0.01}
require: [0 <= infection <= 1, 0 <= imports <= 1]
neighbors: von-neumann
rule:
  - from: S
    probability: 1 - (1 - imports) * (1 - infection)^count(I)
    next: I
  - from: I
    probability: recovery
    next: R
  - from: R
    probability: waning
    next: S
  - probability: rest
    next: self

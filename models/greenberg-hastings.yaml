description: An excitable medium, in which a cell fires by chance or when enough neighbours do
states: [resting, excited, refractory]
parameters: {transmission: 0.3, threshold: 1, stimulus: 0.05, recovery: 0.5}
require: [0 <= transmission <= 1, 0 <= stimulus <= 1]
neighbors: von-neumann
rule:
  - from: resting
    probability: 1 - (1 - stimulus) * (1 - transmission * (count(excited) >= threshold))
    next: excited
  - from: excited
    probability: 1
    next: refractory
  - from: refractory
    probability: recovery
    next: resting
  - probability: rest
    next: self

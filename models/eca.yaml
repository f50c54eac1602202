description: Wolfram's elementary rule with probability alpha, then a flip with probability epsilon
states: [0, 1]
parameters: {rule: 110, alpha: 1, epsilon: 0}
require:
  - 0 <= rule <= 255 and rule == floor(rule)
  - 0 <= alpha <= 1
  - 0 <= epsilon <= 1
neighbors: {x: -1, y: 0, z: 1}
let:
  image: floor(rule / 2^(4*x + 2*y + z)) % 2
rule:
  - probability: alpha * (1 - epsilon)
    next: image
  - probability: alpha * epsilon
    next: 1 - image
  - probability: (1 - alpha) * epsilon
    next: 1 - y
  - probability: rest
    next: y

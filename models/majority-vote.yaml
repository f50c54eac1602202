description: Against the majority of four neighbours with probability q; a tie is a fair coin
states: [-1, 1]
parameters: {q: 0.15}
neighbors: von-neumann
let:
  lead: count(1) - count(-1)
rule:
  - probability: if(lead == 0, 1/2, if(lead > 0, 1 - q, q))
    next: 1
  - probability: rest
    next: -1

description: Has one invariant measure on Z, yet is not ergodic
states: [0, 1]
# With the neighbours [0, 1], both alternating configurations would be fixed points.
neighbors: [-1, 0]
table:
  "0 0": [1/2, 1/2]
  "0 1": [1, 0]
  "1 0": [0, 1]
  "1 1": [1/2, 1/2]

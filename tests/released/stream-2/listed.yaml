states: [0, 1]
cells:
  a: {neighbors: [b], table: {"0": [0.5, 0.5], "1": [0.9, 0.1]}}
  b: {neighbors: [a, b], rule: [{probability: 0.9, next: a and not b}, {next: 1}]}

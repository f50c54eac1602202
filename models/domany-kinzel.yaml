description: Occupied with probability p1 below one occupied cell, and p2 below two
states: [0, 1]
# Directed bond percolation is p2 = p1 * (2 - p1), and site percolation is p2 = p1.
parameters: {p1: 0.5, p2: 0.75}
neighbors: {x: 0, y: 1}
rule:
  - probability: if(x + y == 1, p1, p2)
    next: x or y
  - probability: rest
    next: 0

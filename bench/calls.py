"""Prints the mean seconds of a call to `sample`: calls.py N SAMPLES CALLS. calls.c is its twin."""

import sys
import time

import epca

size, samples, calls = map(int, sys.argv[1:])
model = epca.load("majority")
start = time.perf_counter()
for seed in range(calls):
    model.sample(epca.Box(-size, size), samples, seed=seed, threads=1)
print((time.perf_counter() - start) / calls)

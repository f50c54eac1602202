"""Benchmarks of the epca command, each beside a yardstick measured in the same run."""

"""Checks for the requirements of sv-benchmarks."""

"""Follows references from the harness through the project, and assembles the reachable code into one file."""

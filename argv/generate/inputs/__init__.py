"""Writes the Java that builds a nondet value of any type."""

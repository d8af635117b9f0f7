"""Generates self-contained candidates from a project's Java files."""

"""Regression tasks: two versions of a method, one harness, and the assertion that they agree."""

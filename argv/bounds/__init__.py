"""Bounds on inputs: as wide as exhaustion allows, and including the values on which the code branches."""

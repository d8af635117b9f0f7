"""Rewrites one member at a time to remove its dependencies outside the slice boundary."""

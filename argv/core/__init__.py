"""Utilities shared by all layers: errors, outcomes, files, the user cache and progress reporting."""

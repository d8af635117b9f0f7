"""Fault localization and repair."""

DEFAULT_PATCH_BUDGET = 1500

"""Tasks derived from tasks: rewrites, injected faults and equivalence tasks."""

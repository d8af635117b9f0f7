"""From a task's sources to a vector."""

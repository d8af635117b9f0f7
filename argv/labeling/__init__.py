"""The label stage: from a candidate to a task with assertions and verdicts."""

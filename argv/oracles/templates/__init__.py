"""Templates of likely invariants, one class each."""

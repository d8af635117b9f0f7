"""What the authors of a project state about its methods, in tests and in Javadoc."""

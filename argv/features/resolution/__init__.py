"""Name and type resolution on syntax trees, without a JVM and for code whose libraries are missing."""

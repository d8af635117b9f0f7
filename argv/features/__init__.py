"""The codebook of language features, and coverage checks."""

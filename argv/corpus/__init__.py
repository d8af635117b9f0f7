"""The SV-COMP corpus and its shipped index."""

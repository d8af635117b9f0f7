"""The trusted core that produces evidence for verdicts: search, exhaustion, proof and replay."""

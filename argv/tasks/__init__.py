"""SV-COMP tasks and their evidence: records, reading, writing and lint."""

DEFAULT_GROUP = "argv-mhe"

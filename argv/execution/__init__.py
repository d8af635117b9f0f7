"""Running stages: workers, the resumable journal and the output directory."""

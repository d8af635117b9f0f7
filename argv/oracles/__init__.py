"""Test oracles: sources propose assertion candidates, which are evaluated, filtered, scored and inserted."""

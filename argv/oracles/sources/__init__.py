"""Oracle sources. Each proposes assertion candidates and decides nothing."""

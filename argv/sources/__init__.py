"""Source projects: directories, git repositories and GitHub, with their licenses."""

DEFAULT_MAX_COMMITS = 500

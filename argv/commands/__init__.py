"""The function behind each command. `argv.api` exposes them by name."""

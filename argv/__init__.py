"""Turn real Java projects into finished SV-COMP tasks. Start at `argv.api`."""

__version__ = "0.4.0"

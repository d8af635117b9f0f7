"""Verifiers under BenchExec: definitions, the JBMC adapter, results and metrics."""

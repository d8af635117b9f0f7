"""JBMC: installation, invocation, the solver and the soundness screen."""

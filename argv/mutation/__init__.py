"""Mutation operators and mutant schemata."""

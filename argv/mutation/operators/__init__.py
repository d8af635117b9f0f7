"""Mutation operators. `table` lists them; the other modules implement them.

An operator reads only syntax and declared types, so some of its replacements do not compile.
"""

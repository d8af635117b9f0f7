"""Checking Python through a translation to Java, as in PyVeritas (Orvalho and Kwiatkowska, 2025)."""

DEFAULT_TRANSLATION_ROUNDS = 5

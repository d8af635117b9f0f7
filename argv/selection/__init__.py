"""Hyperspherical energy, selection strategies and diversity statistics: arrays in, arrays out."""

from argv.selection.energy import delta_energy, total_energy
from argv.selection.statistics import vendi_score
from argv.selection.strategies import select

__all__ = ["delta_energy", "select", "total_energy", "vendi_score"]

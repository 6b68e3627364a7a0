"""Seeded families of grids."""

from nightmare._generators.series import generate

__all__ = ["generate"]

"""Seeded families of grids."""

"""Tracing the route that a search found, and packing it."""

"""Compiled code. Import it through `_core` alone: the vector builds need CPU detection first."""

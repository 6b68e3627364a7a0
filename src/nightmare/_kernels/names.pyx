"""The names in names.pxd, for Python."""

"""The public calls that solve and read. Begin with single.py."""

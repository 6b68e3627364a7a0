"""The contest kit: exported solutions, stress tests, test sets and validation."""

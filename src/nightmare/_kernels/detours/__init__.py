"""The search by detours: level by level of the steps that lead away from the exit."""

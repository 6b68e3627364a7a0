"""The passes of the search by detours."""

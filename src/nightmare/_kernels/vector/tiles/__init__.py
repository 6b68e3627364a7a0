"""The steps of the search on tiles."""

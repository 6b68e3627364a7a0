"""The floods of the search by hops."""

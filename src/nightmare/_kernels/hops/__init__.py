"""Large grids with sparse resets, from reset to reset."""

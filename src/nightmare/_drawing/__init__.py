"""Pictures of a grid and its route. `scene` works out what to show; `terminal` and `png` draw it."""

"""One state at a time: for thin frontiers, and the classic methods."""

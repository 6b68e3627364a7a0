"""From the caller's lists, arrays and ends to what the searches take."""

"""From a record to the worlds that fit it, and their chances."""

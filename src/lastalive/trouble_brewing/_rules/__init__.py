"""What can happen, and how likely each free choice is."""

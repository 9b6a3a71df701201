"""What the town saw: the values, their reader and its checks."""

"""The agent interface and the simple agents."""

"""The simple agents, and the minutes of a game that they keep."""

"""The game itself: rules, talk, what a seat sees, and the agent that fills it."""

"""The official TCP protocol: our agent at their game, and their agent at ours."""

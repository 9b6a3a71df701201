"""Whole games: the Storyteller, towns, runs of games and advice."""

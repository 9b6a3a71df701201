"""Who plays, and how well: sets of games, the arena, tournaments and scored beliefs."""

"""Who is left standing, and why? Import a study: `clocktower`, `night_king` or `werewolf`."""

"""Table and figure plumbing for the notebooks, a module to a study. It uses only public names."""

"""Table and figure plumbing, a module for each notebook. None of them imports another."""

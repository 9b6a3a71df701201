"""Logs in the official format: finding them, reading their lines, and replaying them."""

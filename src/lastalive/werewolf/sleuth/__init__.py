"""Sleuth: evidence, likelihoods, the exact posterior, and the play that follows from them."""

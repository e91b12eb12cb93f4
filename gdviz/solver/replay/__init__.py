"""Training done elsewhere: the steps of a user's own loop, recorded as they come and made into a run."""

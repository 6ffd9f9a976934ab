"""One stored game: its log, its branches, and the commands that add to them."""

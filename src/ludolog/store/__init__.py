"""The log: one SQLite file of games, and the handles that read and extend it."""

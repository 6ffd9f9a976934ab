"""Store, Game and Seat: the handles that callers hold."""

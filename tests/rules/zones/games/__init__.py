"""Four kinds of card game, written on zones."""

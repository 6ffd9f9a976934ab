"""What is recorded: event types, their notation, their bytes and the text of records."""

"""What is recorded: event types, their notation, their bytes, and text as it is typed."""

"""What is derived from events: rules, positions, views, drawings and differences."""

"""A module for each part of the rulebook."""

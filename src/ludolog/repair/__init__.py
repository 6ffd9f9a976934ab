"""Verify, rebuild, restore and salvage: all that runs only when a person asks for it."""

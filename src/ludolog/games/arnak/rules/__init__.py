"""The rules, with a module for each part of the rulebook. `stack` puts them together."""

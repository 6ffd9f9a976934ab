"""The checks. Each looks at the end of a Trace, and raises CheckFailed if a rule is broken."""

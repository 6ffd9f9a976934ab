"""The commands. `ludolog.cli.app` lists them, and imports each only when it is asked for."""

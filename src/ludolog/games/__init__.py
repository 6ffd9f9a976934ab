"""The built-in games. Each is a plug-in like any other, found by its entry point."""

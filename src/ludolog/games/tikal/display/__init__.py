"""The game in words and pictures, made from views alone."""

"""The table in words and pictures, made from views alone."""

"""The prompt of `ludolog play`."""

"""The store as one schema of a PostgreSQL database."""

"""Builds a wheel that adds only the name `askmart` to an environment."""

"""Draws charts with matplotlib. It runs as the painter's child process."""

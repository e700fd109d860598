"""Checks and describes SQL that a model or an admin wrote, where the query language cannot say it."""

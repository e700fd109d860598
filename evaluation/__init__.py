"""Scores a set of questions against their gold SQL."""

"""Answers that are sent again on a schedule."""

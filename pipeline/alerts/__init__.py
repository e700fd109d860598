"""Alerts: a query that is tried on each day once the day is loaded, and speaks only when it has rows.

`reading` makes an `Alert` of a message, `checking` finds its events, and `wording` tells of both.
"""

"""Subscriptions: answers that are sent again on a schedule, and alerts that are sent when they fire."""

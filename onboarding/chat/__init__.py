"""Onboarding in a chat: a spreadsheet arrives, and every doubt about it is a question with buttons."""

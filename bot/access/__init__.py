"""Who may use the bot, and under which role."""

"""The Telegram channel: it turns updates into letters, and replies into messages."""

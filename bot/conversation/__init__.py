"""From an incoming message to its replies, in the same way for every channel. Start at `conversation.py`."""

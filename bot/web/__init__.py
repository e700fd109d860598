"""The chat in the browser: one page, on loopback, over the same conversation as the messenger."""

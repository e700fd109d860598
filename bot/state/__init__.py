"""What instances share through Redis: dialogs, cached results, and notices that the configuration has changed."""

"""What must outlast Redis: the journal, feedback, examples, grants, additions, preferences and subscriptions."""

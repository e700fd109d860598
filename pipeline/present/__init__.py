"""A result as a sentence with text, a chart or a file, and one line that says what was counted. Start at `answer`."""

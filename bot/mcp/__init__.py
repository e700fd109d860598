"""The channel for an AI assistant: the Model Context Protocol."""

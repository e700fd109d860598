"""What a long-running service needs: background tasks, monitoring, TLS and its error types."""

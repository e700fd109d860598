"""What all messengers share: the inbox in Redis, the workers that answer it, and the delivery of replies."""

"""Voice messages, which are transcribed and then answered as if they had been typed."""

"""The algebra of figures. Each file holds one node with its checks, its SQL and its wording."""

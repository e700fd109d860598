"""A small made-up shop with gaps, NULLs and absent members; random queries about it; their meaning in Python."""

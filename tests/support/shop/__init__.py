"""A small made-up shop with gaps, NULLs and absent members, random queries about it, and their meaning in plain Python."""

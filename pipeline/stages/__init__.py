"""The steps of `pipeline.chain`, one a file. Each takes the Work so far and returns it further along."""

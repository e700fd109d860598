"""The frozen values of one turn of a dialog: what comes in, what the stages hand on, and what goes out."""

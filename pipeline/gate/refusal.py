class Refused(Exception):
    """The query may not run. The text is for the model and the operator, never for users."""

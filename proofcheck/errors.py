"""The one exception that reaches a user."""


class BadInput(Exception):
    """Something that the user must mend. The message names the cause and the place."""

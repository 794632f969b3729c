"""Why one formula has no claim."""


class Unread(Exception):
    """The message names the first thing that was not understood."""

"""Why a value gets no estimate."""


class NoEstimate(Exception):
    """The message says why, for the user."""


class UndefinedAt(NoEstimate):
    def __init__(self, what: str) -> None:
        super().__init__(f"it seems to have no value: it contains {what}")

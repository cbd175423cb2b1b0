"""The one exception that users see."""


class MacsysError(Exception):
    """Something could not be read or run. The message is one plain line that gives the cause and the remedy."""

"""The one error that users are meant to read."""


class DptextError(Exception):
    """A problem the user can put right. The message names the cause and the remedy.

    Messages reach logs, so they never quote review text.
    """

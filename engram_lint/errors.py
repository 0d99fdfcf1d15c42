class CannotLintError(ValueError):
    """The run cannot go ahead: bad usage, bad settings, a missing path. The command exits 2 with this message."""

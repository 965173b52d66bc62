"""Exceptions that are shown to the user without a traceback."""


class UserFacingError(Exception):
    """An error whose message states the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        # IPython displays these lines instead of the traceback.
        return f"{type(self).__name__}: {self}".splitlines()


class SetupError(UserFacingError, RuntimeError):
    """Spark cannot start with this machine's configuration."""

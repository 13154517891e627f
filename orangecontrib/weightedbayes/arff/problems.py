"""What the reader says about a file that is broken, or that Orange cannot hold exactly."""

import warnings

LONGEST_QUOTATION = 60


class ArffError(ValueError, OSError):
    """A file cannot be read, or a table written. The message gives the place and the cause.

    It is an OSError too, because Save Data shows only those.
    """


class ArffWarning(UserWarning):
    """The file was read or written, but a value could not be kept exactly."""


class Inexact(Exception):
    """A value that Weka takes, and that is read as `value`, with the loss that `reason` names."""

    def __init__(self, value: float, reason: str) -> None:
        super().__init__(reason)
        self.value = value


class Losses:
    """Collects the first loss of each kind in a file."""

    def __init__(self) -> None:
        self._first: dict[object, str] = {}

    def note(self, kind: object, text: str) -> None:
        """Remember `text`, unless this kind of loss has occurred before."""
        self._first.setdefault(kind, text)

    def warn(self, filename: str, most: int = 5) -> None:
        """Issue one warning for all, since the File widget shows only the last."""
        texts = list(self._first.values())
        if len(texts) > most:
            texts[most:] = [f"There are {len(texts) - most} more such notes."]
        if texts:
            # Unlike `warn`, this does not fall silent when the file is loaded a second time.
            warnings.warn_explicit(" ".join(texts), ArffWarning, filename, 0)


def shown(text: str) -> str:
    """Quote a name or a value for a message of one line."""
    if len(text) > LONGEST_QUOTATION:
        text = text[:LONGEST_QUOTATION] + "..."
    return repr(text)

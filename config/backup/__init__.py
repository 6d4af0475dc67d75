"""One file that holds a whole installation, whichever database it came from or goes to."""

from .archive import BackupError
from .restoring import restore
from .saving import back_up

__all__ = ["BackupError", "back_up", "restore"]

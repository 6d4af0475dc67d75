"""Class lists in, and grades out in the form that a learning platform imports."""

from .matching import match_people
from .people import SYSTEMS, Gradebook, Person, Roster
from .roster import read_roster
from .upload_file import write_gradebook

__all__ = [
    "SYSTEMS",
    "Gradebook",
    "Person",
    "Roster",
    "match_people",
    "read_roster",
    "write_gradebook",
]

"""Finding each sheet's student on the roster. In doubt, the answer is none or several."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ..vocabulary import folded
from .identity import bare
from .people import Person

_SPREADSHEET_NUMBER = re.compile(r"(\d+)(?:[.,]0+)?")
# Letters that are not a base letter with an accent, so that folding leaves them.
_SPECIAL_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": ""}
)
_PARTICLES = {"al", "da", "de", "del", "der", "di", "dos", "el", "jr", "la", "van", "von"}
_SHORTEST_STEM = 3

_Name = tuple[str, ...]


def match_people(people: Sequence[Person], roster: Sequence[Person]) -> list[tuple[int, ...]]:
    """For each person, the roster's candidates: none, the match, or several to choose from."""
    index = _RosterIndex(roster)
    return [index.candidates(person) for person in people]


class _RosterIndex:
    def __init__(self, roster: Sequence[Person]) -> None:
        self.names = [_name(person) for person in roster]
        self.main_identifiers = [_exact(person.identifier) for person in roster]
        self.exact: dict[str, set[int]] = defaultdict(set)
        self.unpadded: dict[str, set[int]] = defaultdict(set)
        by_name = defaultdict(list)
        for place, person in enumerate(roster):
            for identifier in _identifiers(person):
                self.exact[identifier].add(place)
                if number := _unpadded(identifier):
                    self.unpadded[number].add(place)
            if self.names[place]:
                by_name[self.names[place]].append(place)
        self.by_name = {name: tuple(places) for name, places in by_name.items()}

    def candidates(self, person: Person) -> tuple[int, ...]:
        name = _name(person)
        namesakes = self.by_name.get(name, ())
        hits = [found for x in _identifiers(person) if (found := self._hits(x, name))]
        if not hits:
            return namesakes if not (person.identifier.strip() and self.exact) else ()
        everyone = set.intersection(*hits) or set.union(*hits)
        plausible = {place for place in everyone if not _disagree(name, self.names[place])}
        if same_name := {place for place in plausible if self.names[place] == name and name}:
            return tuple(sorted(same_name))
        # One wrong digit can lead to a sibling, while the name is exactly someone else's.
        return tuple(sorted(plausible.union(namesakes))) if plausible else ()

    def _hits(self, identifier: str, name: _Name) -> set[int]:
        exact = self.exact.get(identifier, set())
        number = _unpadded(identifier)
        loose = self.unpadded.get(number, set())
        if all(_disagree(name, self.names[place]) for place in exact):
            return exact | loose
        if any(self.main_identifiers[place] == identifier for place in exact):
            return exact
        # A campus number that lost its zeros can equal someone else's number in Canvas.
        return exact | {p for p in loose if _unpadded(self.main_identifiers[p]) == number}


def _exact(identifier: str) -> str:
    return bare(identifier).casefold()


def _identifiers(person: Person) -> set[str]:
    return {*map(_exact, (person.identifier, person.email, *person.other_identifiers))} - {""}


def _unpadded(identifier: str) -> str:
    number = _SPREADSHEET_NUMBER.fullmatch(identifier)
    return number[1].lstrip("0") if number else ""


def _name(person: Person) -> _Name:
    """Sorted words, so that "Lee, Ann" is "Ann Lee". Empty where an identifier stands in."""
    if person.name == person.identifier and " " not in person.name:
        return ()
    return tuple(sorted(folded(person.name.casefold().translate(_SPECIAL_LETTERS)).split()))


def _disagree(one: _Name, other: _Name) -> bool:
    """Whether two names share nothing, allowing for nicknames, marriage and scanners' cuts."""
    ours, theirs = _telling_words(one), _telling_words(other)
    # A name in another script may be the same name.
    if not ours or not theirs or any(map(str.isascii, ours)) != any(map(str.isascii, theirs)):
        return False
    return not any(_alike(word, their_word) for word in ours for their_word in theirs)


def _telling_words(name: _Name) -> list[str]:
    return [word for word in name if len(word) > 1 and word.isalpha() and word not in _PARTICLES]


def _alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= _SHORTEST_STEM and long.startswith(short))

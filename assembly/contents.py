"""A bank's items held in memory, as the engine and the pages need them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from assembly.bank_files import BankItem, build_bank
from assembly.engine.bank import Bank
from assembly.engine.request import Curve, Request, RequestError
from assembly.engine.schema import parse_request

# An attribute with more values than this is a label, such as an author's note, not a category.
MAX_CATEGORY_VALUES = 80
PASSAGE_HEADINGS = ("passage", "passage_id", "stimulus")


class Passage(NamedTuple):
    name: str
    text: str


@dataclass(frozen=True, eq=False)
class Contents:
    """Retired items stay in, so that positions hold; `request` keeps them out of new forms."""

    items: Sequence[BankItem]
    attribute_names: Sequence[str]

    @cached_property
    def bank(self) -> Bank:
        return build_bank(self.items, self.attribute_names)

    @cached_property
    def in_use(self) -> Bank:
        return build_bank([item for item in self.items if not item.retired], self.attribute_names)

    @cached_property
    def categories(self) -> dict[str, Counter[str]]:
        """For each attribute that sorts items into kinds, how many items have each value."""
        tallies = {
            name: Counter(filter(None, self.bank.attributes[name])) for name in self.attribute_names
        }
        return {
            name: tally for name, tally in tallies.items() if 0 < len(tally) <= MAX_CATEGORY_VALUES
        }

    @cached_property
    def numeric_attributes(self) -> list[str]:
        return [name for name in self.attribute_names if self._is_numeric(name)]

    def request(self, data: Mapping[str, Any]) -> Request:
        """Raises RequestError if the request does not suit these items."""
        request = parse_request(dict(data), self.bank)
        retired = {item.code for item in self.items if item.retired}
        for code in (*request.required, *request.anchors, *sum(request.locked, ())):
            if code in retired:
                raise RequestError(f"Item {code} is retired, but the forms must hold it.")
        return replace(request, excluded=tuple(sorted(retired.union(request.excluded))))

    def target(self, data: Mapping[str, Any]) -> Curve:
        return self.request({"target": data, "length": "min", "forms": 1, "mode": "exceed"}).target

    def passages(self, request: Mapping[str, Any]) -> list[Passage]:
        """Each item's passage. An item with no text takes the first that its passage has."""
        usual = next((n for n in self.attribute_names if n.lower() in PASSAGE_HEADINGS), "")
        column = request.get("sets", {}).get("column", usual)
        own = [Passage(item.attributes.get(column, ""), item.passage_text) for item in self.items]
        texts = {name: text for name, text in reversed(own) if name and text}
        return [Passage(name, text or texts.get(name, "")) for name, text in own]

    def printing_order(self, form: Iterable[int], passages: Sequence[Passage]) -> list[int]:
        """Single items from easy to hard, then each passage's items in the bank's order."""
        return sorted(
            form, key=lambda i: (passages[i], 0 if any(passages[i]) else self.items[i].b, i)
        )

    def freeze(self, used: set[int]) -> dict[str, Any]:
        """Plain data for `thaw`. Items on no form keep only what rules and passages refer to."""
        kept = (
            item if i in used else replace(item, stem="", options=(), key="")
            for i, item in enumerate(self.items)
        )
        return {"attribute_names": self.attribute_names, "items": list(map(asdict, kept))}

    @classmethod
    def thaw(cls, data: Mapping[str, Any]) -> Self:
        return cls([BankItem(**item) for item in data["items"]], data["attribute_names"])

    def _is_numeric(self, name: str) -> bool:
        try:
            self.bank.numbers(name)
        except ValueError:
            return False
        return True

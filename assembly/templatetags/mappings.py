from collections.abc import Mapping
from typing import Any

from django.template import Library

register = Library()


@register.filter
def pairs(mapping: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """`mapping.items` in a template would find an attribute that a user named "items"."""
    return list(mapping.items())


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping[key]

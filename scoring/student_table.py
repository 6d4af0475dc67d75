"""One page of an exam's students, searched and sorted in the database."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import QueryDict

from scoring.models import Fit
from scoring.sheets.vocabulary import folded

PAGE_SIZE = 25
# By the name in the address: the heading, what is sorted, and whether it starts with the largest.
COLUMNS = {
    "student": ("Student", F("sheet__identifier_key"), False),
    "name": ("Name", F("sheet__name_key"), False),
    "correct": ("Number correct", F("number_correct"), True),
    "score": ("Score", F("score"), True),
    "range": ("90% range", F("low"), True),
    "difference": ("Difference", F("difference"), True),
}


def student_table(fit: Fit, query: QueryDict) -> dict[str, Any]:
    sort = query.get("sort", "")
    if sort.removeprefix("-") not in COLUMNS:
        sort = "-score"
    sorted_by, descending = sort.removeprefix("-"), sort.startswith("-")
    search = query.get("search", "").replace("\0", "").strip()[:100]

    scores = fit.scores.annotate(
        difference=F("score") - F("number_correct"),
        identifier=F("sheet__identifier"),
        name=F("sheet__name"),
    )
    for word in search.split():
        matches = Q(identifier__icontains=word) | Q(name__icontains=word)
        # Keys pad their numbers with zeros, so they are searched for words only.
        if folded(word).isalpha():
            matches |= Q(sheet__name_key__contains=folded(word))
        scores = scores.filter(matches)
    order = COLUMNS[sorted_by][1]
    scores = scores.order_by(order.desc() if descending else order.asc(), "sheet")

    has_names = fit.exam.sheets.exclude(name="").exists()
    headings = []
    for key, (title, _, largest_first) in COLUMNS.items():
        if key == "name" and not has_names:
            continue
        active = key == sorted_by
        next_descending = not descending if active else largest_first
        headings.append(
            {
                "key": key,
                "title": title,
                "numeric": largest_first,
                "order": ("descending" if descending else "ascending") if active else "",
                "next_sort": f"-{key}" if next_descending else key,
            }
        )
    return {
        "page": Paginator(scores, PAGE_SIZE).get_page(query.get("page")),
        "headings": headings,
        "has_names": has_names,
        "search": search,
        "sort": sort,
    }

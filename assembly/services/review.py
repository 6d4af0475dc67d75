"""A finished run's forms: checking, swapping, locking and approving."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from assembly.contents import Contents
from assembly.engine.bank import Form as Items
from assembly.engine.request import Request
from assembly.engine.verify import Verification, check_forms
from assembly.models import ItemBank, Run
from assembly.services.banks import contents_of


class ChangeRefusedError(Exception):
    """Nothing was changed; the message says why."""


@dataclass(frozen=True, eq=False)
class Review:
    """A run's forms, against the bank as it is now, or as it was when they were approved."""

    contents: Contents
    request: Request
    forms: list[Items]

    @cached_property
    def verification(self) -> Verification:
        return check_forms(self.contents.bank, self.request, self.forms)

    def faults(self) -> set[tuple[int, str]]:
        """Each broken rule, with the number of the form that breaks it."""
        return {
            (k + 1, check.rule)
            for check in self.verification.rules
            for k, met in enumerate(check.met)
            if not met
        }


def review(run: Run) -> Review:
    """Raises RequestError if edits to the bank have left the run's request without meaning."""
    return _review(run, run.revision, None if run.approved_at else run.blueprint.bank.revision)


@lru_cache(maxsize=8)
def _review(run: Run, revision: int, bank_revision: int | None) -> Review:
    contents = (
        Contents.thaw(run.frozen_bank) if run.approved_at else contents_of(run.blueprint.bank)
    )
    # Locks steer a search. They are no rule of the blueprint, and may since have been lifted.
    request = contents.request({k: v for k, v in run.request.items() if k != "locked"})
    return Review(contents, request, list(map(tuple, run.forms.values_list("items", flat=True))))


@transaction.atomic
def swap_item(run: Run, number: int, *, old: int, new: int) -> None:
    """Put `new` in place of `old`, unless a rule that held would then be broken."""
    run = _lock_draft(run)
    form, before = run.forms.get(number=number), review(run)
    if old not in form.items or old in form.locked or new in form.items:
        raise ChangeRefusedError(
            "The item to take out is locked or gone, or the new one is already in."
        )
    items = [new if item == old else item for item in form.items]
    form.items = before.contents.printing_order(items, before.contents.passages(run.request))
    forms = [*before.forms[: number - 1], tuple(form.items), *before.forms[number:]]
    if broken := replace(before, forms=forms).faults() - before.faults():
        rules = "; ".join(sorted({rule for _, rule in broken}))
        raise ChangeRefusedError(f"That swap was not made, because it would break: {rules}.")
    form.save(update_fields=["items"])
    run.revision += 1
    run.save(update_fields=["revision"])


@transaction.atomic
def set_locked(run: Run, number: int, item: int, *, locked: bool) -> None:
    form = _lock_draft(run).forms.get(number=number)
    wanted = {*form.locked, item} if locked else set(form.locked) - {item}
    form.locked = sorted(wanted.intersection(form.items))
    form.save(update_fields=["locked"])


@transaction.atomic
def approve(run: Run, *, user: User, seen: str) -> None:
    """Check the forms once more and freeze them. `seen` is the `state_of` that the admin saw."""
    ItemBank.objects.select_for_update().get(pk=run.blueprint.bank_id)
    run = _lock_draft(run)
    if seen != state_of(run):
        raise ChangeRefusedError(
            "The forms or their bank changed meanwhile. Look again, then approve."
        )
    checked = review(run)
    if not checked.forms or not checked.verification.valid:
        raise ChangeRefusedError("Only forms that meet every rule can be approved.")
    run.frozen_bank = checked.contents.freeze(set(chain.from_iterable(checked.forms)))
    run.approved_at, run.approved_by = timezone.now(), user
    run.save(update_fields=["frozen_bank", "approved_at", "approved_by"])


def state_of(run: Run) -> str:
    return f"{run.revision}.{run.blueprint.bank.revision}"


def _lock_draft(run: Run) -> Run:
    run = Run.objects.select_for_update().defer("frozen_bank").get(pk=run.pk)
    if run.approved_at:
        raise ChangeRefusedError("These forms are approved, so they no longer change.")
    return run

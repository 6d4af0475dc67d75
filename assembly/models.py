import uuid

from django.db import models
from django.urls import reverse

from accounts.models import User
from jobs.models import Job


class ItemBank(models.Model):
    """Secret: only admins, who may change it, and its named readers can see it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=150)
    attribute_names = models.JSONField(default=list)
    readers = models.ManyToManyField(User, related_name="readable_banks")
    # Rises with every change to an item, so that whatever was derived from the items is redone.
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bank", args=[self.pk])


class Item(models.Model):
    """Items are retired, never deleted, so an item's position in its bank never changes."""

    bank = models.ForeignKey(ItemBank, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()  # from 0
    code = models.CharField(max_length=100)
    # Three-parameter logistic, always stored with D = 1.
    a = models.FloatField()
    b = models.FloatField()
    c = models.FloatField()
    attributes = models.JSONField(default=dict)
    stem = models.TextField(blank=True)
    options = models.JSONField(default=list)
    key = models.TextField(blank=True)
    passage_text = models.TextField(blank=True)
    retired = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bank", "code"], name="one_item_a_code"),
            models.UniqueConstraint(fields=["bank", "position"], name="one_item_a_position"),
        ]

    def __str__(self) -> str:
        return self.code


class BankUpload(models.Model):
    """A file of items that waits for its preview to be confirmed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sender = models.ForeignKey(User, models.CASCADE, related_name="bank_uploads")
    # The bank that the file adds to; None for a new one.
    bank = models.ForeignKey(ItemBank, models.CASCADE, null=True, related_name="uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    imported = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bank_preview", args=[self.pk])


class Blueprint(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    bank = models.ForeignKey(ItemBank, models.CASCADE, related_name="blueprints")
    name = models.CharField(max_length=150)
    request = models.JSONField()  # as in docs/assembly-requests.md
    # The approved form whose curves the request copies, if any.
    earlier_form = models.ForeignKey("Form", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("blueprint", args=[self.pk])


class Run(models.Model):
    """One attempt at a blueprint, and the set of forms that came of it."""

    class Status(models.TextChoices):
        SEARCHING = "searching"
        FOUND = "found"
        IMPOSSIBLE = "impossible"
        NOT_FOUND = "not found"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    blueprint = models.ForeignKey(Blueprint, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()
    # The blueprint's name and request at the time, the latter with any locks.
    name = models.CharField(max_length=150)
    request = models.JSONField()
    bank_revision = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    limits = models.JSONField(null=True)  # what the linear programme proved
    stop_requested = models.BooleanField(default=False)

    status = models.CharField(max_length=16, choices=Status, default=Status.SEARCHING)
    optimal = models.BooleanField(default=False)
    diagnosis = models.JSONField(null=True)
    # Rises with every change to a form.
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    approved_at = models.DateTimeField(null=True)
    approved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The bank as it stood on approval. Approved forms read this, never the living items.
    frozen_bank = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["blueprint", "number"], name="one_run_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.name}, run {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])


class Chain(models.Model):
    """One of a run's independent searches."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="chains")
    index = models.PositiveIntegerField()
    forms_found = models.PositiveIntegerField(default=0)
    shortest = models.PositiveIntegerField(null=True)
    gap = models.FloatField(null=True)
    seconds = models.FloatField(default=0)
    result = models.JSONField(null=True)  # a ChainState, once the chain has ended

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "index"], name="one_chain_an_index")]

    def __str__(self) -> str:
        return f"Chain {self.index}"


class Form(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="forms")
    number = models.PositiveIntegerField()  # from 1
    # Positions in the bank; `items` is in printing order.
    items = models.JSONField()
    locked = models.JSONField(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_form_a_number")]

    def __str__(self) -> str:
        return f"Form {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("form", args=[self.run_id, self.number])


class LengthStudy(models.Model):
    """One answer to "How long should the test be?", seen by the admin who asked."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    bank = models.ForeignKey(ItemBank, models.CASCADE, related_name="studies")
    job = models.OneToOneField(Job, models.CASCADE, related_name="study")
    target = models.JSONField()
    eps = models.FloatField()
    result = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Length study of {self.bank}"

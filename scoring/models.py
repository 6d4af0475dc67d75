"""Data flows forward and nothing upstream is overwritten: file, sheets, key revision, fit."""

import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse

from accounts.models import Course, Student, User
from jobs.models import Job
from scoring.engine import Model


class Upload(models.Model):
    """The files a teacher sent. Until they are confirmed as an exam, only the sender sees them."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sender = models.ForeignKey(User, models.PROTECT, related_name="uploads")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="uploads")
    name = models.CharField(max_length=255)
    # What the reader understood; None while the sheet waits for its key.
    preview = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("preview", args=[self.pk])


class OriginalFile(models.Model):
    """A file exactly as it arrived. It lives in the database, so workers need no shared disk."""

    class Role(models.TextChoices):
        SHEET = "sheet"
        KEY = "key"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    role = models.CharField(max_length=8, choices=Role)
    name = models.CharField(max_length=255)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "role"], name="one_file_a_role")]

    def __str__(self) -> str:
        return self.name


class Exam(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    course = models.ForeignKey(Course, models.CASCADE, related_name="exams")
    title = models.CharField(max_length=150)
    upload = models.OneToOneField(Upload, models.CASCADE, related_name="exam")
    # The latest scoring job, and the latest result, which stays on show while a job runs.
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="exam")
    fit = models.OneToOneField("Fit", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("exam", args=[self.pk])

    def unscored_keys(self) -> "models.QuerySet[KeyRevision]":
        """Changes to the key that the results on show do not reflect yet."""
        scored = self.fit.key.number if self.fit else 1
        return self.keys.filter(number__gt=scored).defer("entries").order_by("number")


class Question(models.Model):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="questions")
    # From 1, in the master order, which is also the order of a fit's curves.
    number = models.PositiveIntegerField()
    label = models.TextField()
    # Each distinct response under its own label. Sheets refer to these by position.
    options = models.JSONField(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["exam", "number"], name="one_question_a_number")
        ]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("question", args=[self.exam_id, self.number])


class Version(models.Model):
    """One printing of an exam: which question each of its columns is."""

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="versions")
    label = models.TextField(blank=True)
    question_ids = models.JSONField()

    def __str__(self) -> str:
        return self.label


class Sheet(models.Model):
    """One student's responses as marked, with one packed value for each column of the version."""

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="sheets")
    version = models.ForeignKey(Version, models.CASCADE, related_name="sheets")
    # Empty where the identifier does not single out one person.
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="sheets")
    identifier = models.TextField()
    name = models.TextField(blank=True)
    group = models.TextField(blank=True)
    file_row = models.PositiveIntegerField()
    # For sorting and searching, since SQLite knows the case of ASCII letters only.
    identifier_key = models.TextField()
    name_key = models.TextField(blank=True)

    choices = models.BinaryField()  # little-endian int16: a position in Question.options, or -1
    states = models.BinaryField()  # uint8: a CellState
    points = models.BinaryField(null=True)  # little-endian float32: the file's own points

    def __str__(self) -> str:
        return self.name or self.identifier


class KeyRevision(models.Model):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="keys")
    number = models.PositiveIntegerField()
    # By question id: {"accepted": [option labels], "full_points": number or null}.
    entries = models.JSONField()
    reason = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        get_latest_by = "number"
        constraints = [models.UniqueConstraint(fields=["exam", "number"], name="one_key_a_number")]

    def __str__(self) -> str:
        return f"Key {self.number}"

    def accepted(self, question: Question) -> list[str]:
        return list(self.entries[str(question.pk)]["accepted"])


class Fit(models.Model):
    """One finished scoring of an exam. Pages and exports derive from this and its scores."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="fits")
    key = models.ForeignKey(KeyRevision, models.CASCADE, related_name="fits")
    settings = models.JSONField()  # scoring.fit_settings.FitSettings
    model_data = models.JSONField()  # scoring.engine.Model.to_data()
    class_report = models.JSONField()  # scoring.reports.ClassReport
    question_reports = models.JSONField()  # a scoring.reports.QuestionReport for each question
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.method} fit"

    @property
    def method(self) -> str:
        return str(self.settings["method"])

    @cached_property
    def model(self) -> Model:
        return Model.from_data(self.model_data)


class Score(models.Model):
    fit = models.ForeignKey(Fit, models.CASCADE, related_name="scores", db_index=False)
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="scores")
    number_correct = models.PositiveIntegerField()
    score = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fit", "sheet"], name="one_score_a_sheet")]

    def __str__(self) -> str:
        return f"{self.score:.1f}"


class Study(models.Model):
    """An experiment on the marks behind one fit, run by the worker. It changes no score."""

    class Kind(models.TextChoices):
        BENEFIT = "benefit"
        PENALTIES = "penalties"

    fit = models.ForeignKey(Fit, models.CASCADE, related_name="studies")
    kind = models.CharField(max_length=16, choices=Kind)
    job = models.OneToOneField(Job, models.CASCADE, related_name="exam_study")
    result = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fit", "kind"], name="one_study_a_kind")]

    def __str__(self) -> str:
        return f"{self.kind} study"

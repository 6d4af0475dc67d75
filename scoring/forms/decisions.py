"""What a teacher settles about a file before it is scored."""

from typing import Any, cast, get_args

from django import forms
from django.core.validators import RegexValidator

from scoring.forms.uploads import TableFileField
from scoring.preview import Preview
from scoring.sheets import Decisions, Peek
from scoring.sheets.decisions import ColumnRole, MarkedColumns, Positions

ROLE_NAMES = {"identifier": "Student ID"}
PARTS = {"identifier": "Student ID", "name": "Name", "version": "Version", "answers": "Answers"}


class DecisionsForm(forms.Form):
    attempts = forms.ChoiceField(
        label="Which attempt counts?",
        choices=[("latest", "The latest"), ("highest", "The highest"), ("first", "The first")],
        required=False,
        widget=forms.RadioSelect({"class": "inline"}),
    )
    version_map = TableFileField(label="Version map", required=False)

    def __init__(
        self, data: Any = None, files: Any = None, *, preview: Preview, decisions: Decisions
    ) -> None:
        super().__init__(
            data,
            files,
            initial={"attempts": decisions.get("attempts", "latest")},
        )
        self.before, self.rows, self.points = decisions, [], []
        identifiers, left_out = decisions.get("identifiers", {}), decisions.get("left_out_rows", [])
        # Rows that are settled stay listed, so that the decision can be taken back.
        rows: dict[int, Any] = {
            row: {"row": row, "identifier": identifiers.get(str(row), ""), "doubt": ""}
            for row in [*map(int, identifiers), *left_out]
        }
        for number, row in (rows | {row["row"]: row for row in preview["doubtful"]}).items():
            self.fields[f"identifier_{number}"] = forms.CharField(
                initial=row["identifier"],
                max_length=100,
                required=False,
                widget=forms.TextInput({"aria-label": f"Identifier in row {number}"}),
            )
            self.fields[f"leave_out_{number}"] = forms.BooleanField(
                initial=number in left_out,
                required=False,
                widget=forms.CheckboxInput({"aria-label": f"Leave out row {number}"}),
            )
            self.rows.append((row, self[f"identifier_{number}"], self[f"leave_out_{number}"]))
        for i, (label, points) in enumerate(preview["guessed_points"]):
            self.fields[f"points_{i}"] = forms.FloatField(
                label=label,
                initial=round(points, 4),
                min_value=0.001,
                max_value=10**6,
                required=False,
            )
            self.points.append(self[f"points_{i}"])
        for field in self.fields.values():
            if isinstance(field, forms.FloatField):
                field.widget.attrs["step"] = "any"

    def decisions(self) -> Decisions:
        given, changed = self.cleaned_data, self.changed_data
        identifiers = self.before.get("identifiers", {}) | {
            str(row["row"]): given[field.name]
            for row, field, _ in self.rows
            if field.name in changed
        }
        points = {
            field.label: given[field.name]
            for field in self.points
            if field.name in changed and given[field.name]
        }
        new = {
            "attempts": given["attempts"] or self.before.get("attempts"),
            "identifiers": {row: text for row, text in identifiers.items() if text},
            "left_out_rows": [row["row"] for row, _, box in self.rows if given[box.name]],
            "full_points": self.before.get("full_points", {}) | points,
        }
        return cast(
            "Decisions", {name: value for name, value in (dict(self.before) | new).items() if value}
        )


class ColumnsForm(forms.Form):
    header_row = forms.IntegerField(
        label="Row with the headings",
        help_text="Empty if there is none.",
        min_value=1,
        max_value=10**6,
        required=False,
    )
    key_row = forms.IntegerField(
        label="Row with the key",
        help_text="Empty if there is none.",
        min_value=1,
        max_value=10**6,
        required=False,
    )

    def __init__(
        self, data: Any = None, files: Any = None, *, peek: Peek, decisions: Decisions
    ) -> None:
        marked = decisions.get("columns") or peek.columns
        assert marked
        super().__init__(
            data,
            files,
            initial=dict(marked),
        )
        choices = [(role, ROLE_NAMES.get(role, role.title())) for role in get_args(ColumnRole)]
        for i, role in enumerate(marked["roles"]):
            self.fields[f"role_{i}"] = forms.ChoiceField(
                choices=choices,
                initial=role,
                widget=forms.Select({"aria-label": f"Column {i + 1} holds"}),
            )
        self.roles = [field for field in self if field.name.startswith("role_")]

    def decisions(self) -> Decisions:
        given = self.cleaned_data
        roles = [given[field.name] for field in self.roles]
        return {
            "columns": MarkedColumns(
                header_row=given["header_row"], key_row=given["key_row"], roles=roles
            )
        }


class SpanField(forms.CharField):
    default_validators = [
        RegexValidator(
            r"^[1-9][0-9]{0,4}( *[-–] *[1-9][0-9]{0,4})?$",
            "Write the first and last position, such as 22-30.",
        )
    ]

    def prepare_value(self, value: Any) -> Any:
        return "-".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int] | None:
        ends = [int(end) for end in super().clean(value).replace("–", "-").split("-") if end]
        return [min(ends), max(ends)] if ends else None


class PositionsForm(forms.Form):
    def __init__(
        self, data: Any = None, files: Any = None, *, peek: Peek, decisions: Decisions
    ) -> None:
        super().__init__(
            data,
            files,
            initial=dict(decisions.get("positions") or peek.positions or {}),
        )
        for part, label in PARTS.items():
            self.fields[part] = SpanField(label=label, required=part == "answers")
        self.fields["key_line"] = forms.IntegerField(
            label="Line with the key", min_value=1, max_value=10**6, required=False
        )

    def decisions(self) -> Decisions:
        return {"positions": cast("Positions", self.cleaned_data)}

from typing import Any

from django import forms

from scoring.models import Question


class KeyChangeForm(forms.Form):
    accepted = forms.MultipleChoiceField(
        label="Answers that earn the mark",
        widget=forms.CheckboxSelectMultiple({"class": "inline"}),
        error_messages={"required": "Tick at least one answer."},
    )

    def __init__(self, *args: Any, question: Question, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The right answer may be a letter that nobody chose here.
        used = question.exam.questions.values_list("options", flat=True)
        letters = {option for options in used for option in options if len(option) == 1}
        choices = [(option, option) for option in sorted(letters.union(question.options))]
        self.fields["accepted"].choices = choices  # type: ignore[attr-defined]

from django import forms

from scoring.engine import BASIS_SIZES, MAX_LAMBDA

METHOD_NAMES = {
    "optimal": "Optimal",
    "sum": "Number correct",
    "published": "As published",
    "cs-mle": "Quick estimate (CS-MLE)",
}
METHOD_NOTES = {
    "optimal": "recommended. A right answer never lowers a score.",
    "sum": "every question counts the same.",
    "published": "the research paper's own settings. For study: a right answer can cost points.",
    "cs-mle": "the paper's first, rough pass. For study: a right answer can cost points.",
}
ADVANCED = ("basis_size", "lambda_h", "lambda_f")


class MethodForm(forms.Form):
    method = forms.ChoiceField(
        label="Scoring method",
        choices=[(key, f"{name}: {METHOD_NOTES[key]}") for key, name in METHOD_NAMES.items()],
        widget=forms.RadioSelect,
    )
    basis_size = forms.IntegerField(
        label="Basis size",
        help_text=f"From {BASIS_SIZES[0]} to {BASIS_SIZES[-1]}. More lets each curve bend more.",
        min_value=BASIS_SIZES[0],
        max_value=BASIS_SIZES[-1],
        required=False,
    )
    lambda_h = forms.FloatField(
        label="Ability penalty λH",
        help_text="Holds scores near their rank in number correct.",
        min_value=0,
        max_value=MAX_LAMBDA,
        required=False,
    )
    lambda_f = forms.FloatField(
        label="Curve penalty λF",
        help_text="Keeps the curves smooth.",
        min_value=0,
        max_value=MAX_LAMBDA,
        required=False,
    )

    def has_advanced_values(self) -> bool:
        return any(self[name].value() not in (None, "") for name in ADVANCED)

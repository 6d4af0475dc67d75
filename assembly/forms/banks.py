from django import forms

from accounts.forms import AccountField
from scoring.forms.uploads import TableFileField


class BankUploadForm(forms.Form):
    file = TableFileField(label="Item file")


class BankNameForm(forms.Form):
    name = forms.CharField(label="Bank name", max_length=150)


class BankConfirmForm(BankNameForm):
    # No default: the wrong one misstates every item's information nearly threefold.
    scaling = forms.TypedChoiceField(
        label="Which constant D were the a values estimated with?",
        help_text="Your calibration's report says. Files exported from Scorewright use 1.",
        choices=[("1", "D = 1, the logistic scale"), ("1.7", "D = 1.7, the normal scale")],
        coerce=float,
        widget=forms.RadioSelect,
    )


class ReaderForm(forms.Form):
    user = AccountField(label="Their e-mail address")

from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Draws every form and field with the project's own two templates."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"

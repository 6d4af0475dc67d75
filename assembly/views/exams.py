from django.http import HttpRequest, HttpResponse


def from_forms(request: HttpRequest) -> HttpResponse:
    raise NotImplementedError

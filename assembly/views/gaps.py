from uuid import UUID

from django.http import HttpResponse

from accounts.access import SignedInRequest


def gaps(request: SignedInRequest, bank_id: UUID) -> HttpResponse:
    raise NotImplementedError

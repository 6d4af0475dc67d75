import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from accounts.links import Purpose, issue_link
from tests.cast import PASSWORD


def sign_in(client, email, password):
    return client.post(reverse("account_login"), {"login": email, "password": password})


def test_the_address_may_be_typed_in_any_case(client, teacher):
    sign_in(client, "Tess@Example.EDU", PASSWORD)
    assert get_user(client) == teacher


def test_five_wrong_passwords_pause_that_account_alone(client, teacher, outsider):
    for _ in range(5):
        sign_in(client, teacher.email, "a wrong guess")
    assert "Too many failed" in sign_in(client, teacher.email, PASSWORD).text
    assert not get_user(client).is_authenticated
    sign_in(client, outsider.email, PASSWORD)
    assert get_user(client) == outsider


def test_a_reset_lifts_the_pause(client, teacher):
    for _ in range(6):
        sign_in(client, teacher.email, "a wrong guess")
    link = issue_link(Purpose.RESET, email=teacher.email)
    Client().post(link, {"password": PASSWORD, "repeated": PASSWORD})
    sign_in(client, teacher.email, PASSWORD)
    assert get_user(client) == teacher


@pytest.mark.parametrize(
    ("target", "lands"), [("/upload/", "/upload/"), ("http://[", "/"), ("//other.example", "/")]
)
def test_sign_in_continues_only_to_this_site(client, teacher, target, lands):
    form = {"login": teacher.email, "password": PASSWORD, "next": target}
    assert client.post(reverse("account_login"), form).url == lands


def test_a_closed_account_cannot_sign_in(client, teacher):
    teacher.is_active = False
    teacher.save()
    sign_in(client, teacher.email, PASSWORD)
    assert not get_user(client).is_authenticated


def test_changing_the_password(teacher_client, teacher):
    new = "river lantern seven"
    form = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    assert teacher_client.post(reverse("account_change_password"), form).url == "/"
    teacher.refresh_from_db()
    assert teacher.check_password(new)

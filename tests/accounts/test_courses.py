from django.urls import reverse

from accounts.models import Course, Student
from jobs.models import Job
from scoring.models import Exam, OriginalFile


def roles(course):
    return dict(course.memberships.values_list("user__name", "role"))


def test_whoever_creates_a_course_teaches_it(teacher_client):
    teacher_client.post(reverse("new_course"), {"name": "Physics"})
    assert roles(Course.objects.get(name="Physics")) == {"Tess Teacher": "teacher"}


def test_a_teacher_adds_promotes_and_removes_a_colleague(teacher_client, course, outsider):
    url = reverse("course_staff", args=[course.pk])
    for role in ("assistant", "teacher"):
        teacher_client.post(url, {"user": outsider.email, "role": role})
        assert roles(course) == {"Tess Teacher": "teacher", "Otto Outsider": role}
    teacher_client.post(reverse("remove_member", args=[course.pk, outsider.memberships.get().pk]))
    assert roles(course) == {"Tess Teacher": "teacher"}


def test_a_course_keeps_its_last_teacher(teacher_client, course, teacher, assistant):
    form = {"user": teacher.email, "role": "assistant"}
    response = teacher_client.post(reverse("course_staff", args=[course.pk]), form)
    assert "A course needs a teacher" in response.text
    teacher_client.post(reverse("remove_member", args=[course.pk, teacher.memberships.get().pk]))
    assert roles(course)["Tess Teacher"] == "teacher"


def test_deleting_a_course_leaves_nothing_of_it(teacher_client, exam):
    teacher_client.post(reverse("delete_course", args=[exam.course_id]))
    assert not any(model.objects.exists() for model in (Course, Exam, OriginalFile, Student, Job))

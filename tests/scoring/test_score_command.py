import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from scoring.sheets import sample_class
from tests.cast import read_table
from tests.servers import MANAGE


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample.csv").write_bytes(sample_class())
    (tmp_path / "letters.csv").write_text("id,Q1,Q2,Q3\n01,A,B,C\n02,A,C,D\n")
    (tmp_path / "key.txt").write_text("ABD")
    return tmp_path


def test_the_command_and_the_page_give_the_same_table(folder, exam, teacher_client):
    call_command("score", "sample.csv", "--out", "scores.csv")
    written = (folder / "scores.csv").read_bytes()
    assert written.startswith(b"student,name,number_correct,score,low,high")
    page = teacher_client.get(reverse("download_scores", args=[exam.pk, "csv"]))
    assert read_table(written) == read_table(page.content)


def test_a_separate_key_and_a_method(folder):
    call_command("score", "letters.csv", "--key=key.txt", "--method=sum", "--out=scores.csv")
    rows = read_table((folder / "scores.csv").read_bytes())
    assert [(row["student"], float(row["score"])) for row in rows] == [("01", 2), ("02", 2)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.csv --out scores.csv", "No such file"),
        ("letters.csv --out scores.csv", "--key"),
        ("sample.csv --out nowhere/scores.csv", "no folder"),
        ("sample.csv --out sample.csv", "one of the input files"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_overwritten(folder, arguments, message):
    with pytest.raises(CommandError, match=message) as refusal:
        call_command("score", *arguments.split())
    assert refusal.value.returncode == 2
    assert (folder / "sample.csv").read_bytes() == sample_class()
    assert not (folder / "scores.csv").exists()


def test_the_process_exits_2_without_a_traceback(folder):
    command = [sys.executable, MANAGE, "score", "key.txt", "--out", "scores.csv"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 2
    assert "key.txt" in finished.stderr
    assert "Traceback" not in finished.stderr

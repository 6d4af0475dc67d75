from collections import Counter

import numpy as np

from scoring.sheets import SAMPLE_MISKEYED_QUESTION, mark, read_sheet, sample_class, template


def test_the_sample_class_is_a_clean_sheet():
    sheet = read_sheet(sample_class())
    assert sheet.responses.choices.shape == (120, 30)
    assert len(set(sheet.identifiers)) == len(set(sheet.names)) == 120
    assert sheet.notes == ()
    assert sample_class() == sample_class()


def test_strong_students_reject_the_key_of_exactly_one_question():
    sheet = read_sheet(sample_class())
    strongest = np.argsort(mark(sheet.questions, sheet.responses).sum(axis=1))[-30:]
    rejected = [
        question.label
        for question, choices in zip(sheet.questions, sheet.responses.choices.T, strict=True)
        if question.options[Counter(choices[strongest]).most_common(1)[0][0]]
        not in question.accepted
    ]
    assert rejected == [SAMPLE_MISKEYED_QUESTION]


def test_the_template_reads_cleanly():
    sheet = read_sheet(template())
    assert mark(sheet.questions, sheet.responses).sum(axis=1).tolist() == [4, 3, 3]
    assert sheet.notes == ()

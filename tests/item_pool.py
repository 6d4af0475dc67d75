"""Items whose true parameters are known, and classes that answer them."""

import numpy as np

from scoring.engine.irt import Items

_random = np.random.default_rng(7)
POOL = {
    f"BIO-{n:03}": (_random.uniform(1, 2), _random.normal(0, 0.9), _random.uniform(0.15, 0.25))
    for n in range(1, 61)
}
KEYS = {code: "ABCD"[n % 4] for n, code in enumerate(POOL)}
CODES = list(POOL)


def answers(parameters, keys, students, mean=0.0, seed=0):
    """A row of letters for each student."""
    random = np.random.default_rng(seed)
    chances = Items.of(parameters).probability(random.normal(mean, 1, students))
    slips = random.integers(1, 4, chances.shape) * (random.random(chances.shape) > chances)
    return np.array(list("ABCD"))[(["ABCD".index(key) for key in keys] + slips) % 4].tolist()


def as_csv(header, rows):
    return "\n".join(",".join(row) for row in [header, *rows]).encode()


def sitting(codes, students=300, mean=0.0, seed=0, changed=None):
    """An answer sheet whose headings are item IDs. `changed` overrides true parameters."""
    keys = [KEYS[code] for code in codes]
    rows = answers([(POOL | (changed or {}))[code] for code in codes], keys, students, mean, seed)
    people = ([f"S{seed}{j:04}", f"Pupil {j}", *row] for j, row in enumerate(rows))
    return as_csv(["id", "name", *codes], [["KEY", "", *keys], *people])


def sheets_of_forms(forms, parameters, students, seed=0):
    """`forms` has, by version, the (item ID, key) of each question as printed."""
    width, rows = max(map(len, forms.values())), []
    for k, (version, printed) in enumerate(forms.items()):
        codes, keys = zip(*printed, strict=True)
        given = answers([parameters[code] for code in codes], keys, students, seed=[seed, k])
        padding = [""] * (width - len(codes))
        rows += [[f"{version}{seed}{j:04}", version, *row, *padding] for j, row in enumerate(given)]
    return as_csv(["id", "Version", *(f"Q{n + 1}" for n in range(width))], rows)


def sheets_for(exam, parameters, students, seed=0):
    keyed = zip(exam.questions.all(), exam.keys.get(number=1).entries, strict=True)
    questions = [(question.label, entry["accepted"][0]) for question, entry in keyed]
    forms = {v.label: [questions[i] for i in v.questions if i >= 0] for v in exam.versions.all()}
    return sheets_of_forms(forms, parameters, students, seed)

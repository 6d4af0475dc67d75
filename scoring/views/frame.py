from typing import Any

from accounts.access import teaches
from accounts.models import User
from scoring.forms.methods import METHOD_NAMES
from scoring.models import Exam


def exam_context(user: User, exam: Exam, tab: str) -> dict[str, Any]:
    """What `scoring/exam_frame.html` needs."""
    return {
        "exam": exam,
        "tab": tab,
        "may_change": teaches(user, exam.course),
        "method_name": METHOD_NAMES[exam.fit.method] if exam.fit else "",
    }

from django.urls import include, path

from scoring.views import charts, courses, downloads, exams, norms, questions, studies, uploads

exam_patterns = [
    path("", exams.exam, name="exam"),
    path("students/", exams.students, name="students"),
    path("settings/", exams.exam_settings, name="exam_settings"),
    path("rescore/", exams.rescore, name="rescore"),
    path("delete/", exams.delete_exam, name="delete_exam"),
    path("scores.<slug:extension>", downloads.scores, name="download_scores"),
    path("original/<slug:role>/", downloads.original, name="download_original"),
    path("charts/<slug:name>/", charts.exam_chart, name="exam_chart"),
    path("studies/<slug:kind>/", studies.study, name="exam_study"),
    path("studies/<slug:kind>/start/", studies.start, name="start_exam_study"),
    path("studies/<slug:kind>/charts/<slug:name>/", studies.chart, name="exam_study_chart"),
    path("norm/", norms.norm, name="norm"),
    path("norm/chart/", norms.chart, name="norm_chart"),
    path("norm/remove/", norms.remove, name="remove_norm"),
    path("questions/<int:number>/", questions.question, name="question"),
    path("questions/<int:number>/key/", questions.change_key, name="change_key"),
    path(
        "questions/<int:number>/charts/<slug:name>/", charts.question_chart, name="question_chart"
    ),
]

urlpatterns = [
    path("", courses.home, name="home"),
    path("courses/<uuid:course_id>/", courses.course, name="course"),
    path("courses/<uuid:course_id>/upload/", uploads.upload, name="upload_to_course"),
    path("upload/", uploads.upload, name="upload"),
    path("upload/sample/", uploads.try_sample, name="try_sample"),
    path("upload/template.csv", downloads.template, name="template"),
    path("upload/<uuid:upload_id>/", uploads.preview, name="preview"),
    path("upload/<uuid:upload_id>/discard/", uploads.discard, name="discard_upload"),
    path("exams/<uuid:exam_id>/", include(exam_patterns)),
]

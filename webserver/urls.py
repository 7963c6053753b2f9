from django.urls import path

from webserver import responses
from webserver.views import downloads, health, job, submit

urlpatterns = [
    path("", submit.page, name="submit"),
    path("healthz", health.healthz, name="healthz"),
    path("predict", submit.predict, name="predict"),
    path("jobs/<uuid:job_id>/", job.page, name="job"),
    path("jobs/<uuid:job_id>/cancel", job.cancel, name="cancel"),
    path("jobs/<uuid:job_id>/results.<slug:format>", downloads.results, name="results"),
    path("jobs/<uuid:job_id>/skipped.csv", downloads.skipped, name="skipped"),
]

handler400 = responses.bad_request
handler404 = responses.not_found
handler500 = responses.server_error

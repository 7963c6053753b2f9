"""The Django project: pages, jobs and their Celery workers. The science is in `predictor`."""

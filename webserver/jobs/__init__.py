"""A job's life: submitted, stored as chunks, claimed and scored by Celery workers, ended and cleared away."""

"""Django and Celery settings. There are no accounts, sessions or cookies: a job's unguessable URL is its key."""

import os
from urllib.parse import urlsplit

import environ

from predictor.files import bundled, data_folder
from webserver.configuration import ServerLimits, secret_key

DATA_DIR = data_folder()
JOBS_DIR = DATA_DIR / "jobs"
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "uploads"  # on the jobs' disk, so that keeping an upload is a rename
for _folder in (DATA_DIR, JOBS_DIR, FILE_UPLOAD_TEMP_DIR):
    _folder.mkdir(0o700, parents=True, exist_ok=True)

LIMITS = ServerLimits.from_environment()
DATA_UPLOAD_MAX_MEMORY_SIZE = LIMITS.form_bytes

DEBUG = False
SECRET_KEY = secret_key(DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _site_host := urlsplit(os.environ.get("FOURMC_SITE_URL", "")).hostname:
    ALLOWED_HOSTS.append(_site_host)

INSTALLED_APPS = ["django.contrib.humanize", "webserver"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webserver.middleware.guard",
    "django.middleware.common.CommonMiddleware",
]
ROOT_URLCONF = "webserver.urls"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": [bundled("templates")]}]
STATIC_ROOT = bundled("static")
STATIC_URL = "/static/"
SECURE_REFERRER_POLICY = "same-origin"  # with no-referrer, the site's own form would send `Origin: null`
USE_I18N = False
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if _database_url := os.environ.get("FOURMC_DATABASE_URL"):
    DATABASES = {"default": environ.Env.db_url_config(_database_url)}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "fourmc.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads and then writes fails at once when another is writing.
    _options = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"}
    DATABASES["default"] |= {"OPTIONS": _options, "CONN_MAX_AGE": None}

EMBEDDED = not os.environ.get("FOURMC_BROKER_URL")
CELERY_BROKER_URL = "memory://localhost/" if EMBEDDED else os.environ["FOURMC_BROKER_URL"]
# A frozen Redis must not hold up a submission: the workers' sweep finds the job later.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"polling_interval": 0.01} if EMBEDDED else {"socket_timeout": 2, "socket_connect_timeout": 2, "max_retries": 0}
)
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "fourmc"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_POOL = "threads"  # kernels release the GIL, threads share the models, and nothing forks
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# The in-memory broker frees a prefetch slot only every two seconds, so it gets no limit.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0 if EMBEDDED else 1

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"webserver": {"level": "INFO"}, "django": {"level": "ERROR"}},
}

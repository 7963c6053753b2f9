"""Threads that do one chore again and again, whatever goes wrong."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections

from webserver.errors import DATABASE_OUTAGE

logger = logging.getLogger(__name__)


def repeat(chore: Callable[[], object], pause: float) -> None:
    def run() -> None:
        was_down = False
        while True:
            try:
                chore()
                was_down = False
            except DATABASE_OUTAGE as error:
                if not was_down:
                    logger.warning("The database did not answer: %s", error)
                was_down = True
            except Exception:
                logger.exception("The chore %s failed", chore.__name__)
            close_old_connections()
            time.sleep(max(pause, 0.5) if was_down else pause)

    threading.Thread(target=run, name=chore.__name__, daemon=True).start()

#!/usr/bin/env python
"""Django's administrative commands, such as `check` and `makemigrations`."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "webserver.settings"
    execute_from_command_line()

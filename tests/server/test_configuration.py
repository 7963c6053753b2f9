"""The FOURMC_* settings."""

import re
import subprocess
import sys
from dataclasses import fields

import pytest

from predictor.errors import OptionError
from tests.server.processes import free_port
from tests.support import ROOT, environment, fourmc
from webserver.configuration import ServerLimits, Site, broker_url, database


def manage(*arguments, **settings):
    command = [sys.executable, ROOT / "manage.py", *arguments]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True)


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("http://Lab.Example:8000/", Site("http", "lab.example:8000", "")),
        (" https://lab.example:443/tools/4mC/ ", Site("https", "lab.example", "/tools/4mC")),
        ("http://[2001:db8::7]:80", Site("http", "[2001:db8::7]", "")),
    ],
)
def test_the_site_url_is_spelled_as_a_browser_sends_it(monkeypatch, url, site):
    monkeypatch.setenv("FOURMC_SITE_URL", url)
    assert Site.from_environment() == site


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("FOURMC_SITE_URL", "lab.example"),
        ("FOURMC_SITE_URL", "https://"),
        ("FOURMC_SITE_URL", "https://lab.example:port"),
        ("FOURMC_SITE_URL", "https://me:hunter2@lab.example"),
        ("FOURMC_SITE_URL", "https://lab.example/fourmc?page=1"),
        ("FOURMC_BROKER_URL", "127.0.0.1:6379"),
        ("FOURMC_DATABASE_URL", "mysql://me:hunter2@127.0.0.1/fourmc"),
        ("FOURMC_DATABASE_URL", "postgresql://me:hunter2@127.0.0.1"),
        ("FOURMC_DATABASE_URL", "sqlite://"),
        ("FOURMC_KEEP_DAYS", "0"),
        ("FOURMC_KEEP_DAYS", "1e9"),
        ("FOURMC_MAX_INPUT_MB", "1GB"),
        ("FOURMC_MAX_RECORDS", "never"),
    ],
)
def test_a_wrong_value_is_refused_with_a_right_one_and_no_password(monkeypatch, tmp_path, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(OptionError, match=f"{variable} .* Give ") as error:
        Site.from_environment(), ServerLimits.from_environment(), broker_url(), database(tmp_path)
    assert "hunter2" not in str(error.value)


def test_the_commands_show_a_wrong_setting_without_a_traceback(tmp_path):
    (file := tmp_path / "file").touch()
    no_database = f"postgresql://fourmc@127.0.0.1:{free_port()}/fourmc"
    for output, remedy in (
        (fourmc("serve", "--port", 0, FOURMC_DATA_DIR=file).stderr.decode(), "set FOURMC_DATA_DIR to another"),
        (fourmc("jobs", "list", FOURMC_DATABASE_URL=no_database).stderr.decode(), "Check FOURMC_DATABASE_URL"),
        (manage("check", FOURMC_SITE_URL="lab.example").stderr, "such as http://"),
    ):
        assert remedy in output
        assert "Traceback" not in output


def test_djangos_deployment_check_is_clean_for_an_https_site():
    checked = manage("check", "--deploy", "--fail-level=WARNING", FOURMC_SITE_URL="https://lab.example/fourmc")
    assert checked.returncode == 0, checked.stderr


def test_the_migrations_match_the_models(tmp_path):
    checked = manage("makemigrations", "--check", "--dry-run", FOURMC_DATA_DIR=tmp_path)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize("file", ["docs/server.md", "docker-compose.yml"])
def test_every_setting_is_documented_and_passed_to_the_containers(file):
    limits = {field.name.upper() for field in fields(ServerLimits)}
    named = set(re.findall(r"FOURMC_(\w+)", (ROOT / file).read_text()))
    assert named == limits | {"DATA_DIR", "SITE_URL", "BROKER_URL", "DATABASE_URL"}

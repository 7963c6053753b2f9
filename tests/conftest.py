import os
import shutil
import tempfile

import pytest

from tests.support import PUBLIC_DATA


def pytest_configure(config):
    """No test reads the developer's own settings, jobs or models."""
    for name in [name for name in os.environ if name.startswith("FOURMC_")]:
        del os.environ[name]
    folder = os.environ["FOURMC_DATA_DIR"] = tempfile.mkdtemp(prefix="fourmc-tests-")
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_make_parametrize_id(val, argname):
    """A file's content makes no name, and gzip's holds the time, on which parallel workers would disagree."""
    return argname if isinstance(val, bytes) or (isinstance(val, str) and len(val) > 80) else None


def pytest_sessionfinish(session):
    """CI installs everything, so a skip there is a test that went missing."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails the run in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return PUBLIC_DATA

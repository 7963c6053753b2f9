import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]


def pins(name):
    return [line for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(
    ("file", "declared"), [("requirements.txt", PROJECT["dependencies"]), ("requirements-dev.txt", EXTRAS)]
)
def test_every_dependency_is_pinned_within_its_range(file, declared):
    pinned = [(pin.name, next(iter(pin.specifier)).version) for pin in map(Requirement, pins(file))]
    for wanted in map(Requirement, declared):
        versions = [version for name, version in pinned if name == canonicalize_name(wanted.name)]
        assert versions and all(version in wanted.specifier for version in versions), f"{wanted}: run make requirements"


def test_development_uses_the_versions_that_users_get():
    assert {pin.split()[0] for pin in pins("requirements.txt")} <= {
        pin.split()[0] for pin in pins("requirements-dev.txt")
    }

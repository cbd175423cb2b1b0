import json
import os
import shutil
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import macsys_xl
from macsys_xl.cli.app import run

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command line in this process."""

    def run_command(*arguments):
        code = run([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run_command


@pytest.fixture(scope="session")
def _examples(tmp_path_factory):
    return tmp_path_factory.mktemp("examples")


@pytest.fixture
def example(_examples, tmp_path):
    """A fresh copy of an example workbook: academy, campaign, mistakes, or blank."""

    def copy(name="academy"):
        made = _examples / f"{name}.xlsx"
        if not made.exists():
            macsys_xl.new(made, example=name != "blank" and name)
        return tmp_path / shutil.copy(made, tmp_path)

    return copy


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With MACSYS_REQUIRE_TOOLS set, a `live` or `browser` test may not skip."""
    report = yield
    needs_a_tool = item.get_closest_marker("live") or item.get_closest_marker("browser")
    if report.skipped and needs_a_tool and os.environ.get("MACSYS_REQUIRE_TOOLS"):
        report.outcome, report.longrepr = "failed", f"It may not skip here: {report.longrepr}"
    return report

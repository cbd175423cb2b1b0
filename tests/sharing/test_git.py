"""Real git, set up by the lines that the manual gives."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from sharing.copies import add, column, party, put

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
MANUAL = (Path(__file__).parents[2] / "docs" / "sharing.md").read_text(encoding="utf-8")


@pytest.fixture
def git(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }

    def run(line, code=0):
        command = ["git", "-c", "user.name=Kim", "-c", "user.email=kim@example.com", *shlex.split(line)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    run("init -b main")
    for line in re.findall(r"^git (config .*)$", MANUAL, re.MULTILINE):
        run(line)
    (tmp_path / ".gitattributes").write_text(re.search(r"^\*\.xlsx .*\n", MANUAL, re.MULTILINE)[0])
    run("add .")
    run("commit -m Start")
    return run


def commit(git, book, *edits):
    party(book, *edits)
    git("add .")
    git("commit -m Edit")


def test_git_diffs_and_merges_workbooks(git, tmp_path):
    book = tmp_path / "our party.xlsx"
    commit(git, book)
    assert "Wren: added this mecha" in git("show --ext-diff")
    git("switch -c lee")
    commit(git, book, add("Loadout", Owner="Mule", Item="Jump Jets"))
    git("switch main")
    commit(git, book, put("Loadout", 0, Qty=22))
    assert "Mule: added Jump Jets (+10)" in git("diff main lee")
    git("merge lee -m Merge")
    assert column(book, "Loadout", "Item", "Qty")[::5] == [("Standard Armor", 22), ("Jump Jets", None)]
    assert git("status --porcelain") == ""


def test_a_conflict_stops_git_and_leaves_a_workbook_to_settle_it_in(git, tmp_path):
    """Neither branch has the file at the start, so git gives an empty base."""
    book = tmp_path / "party.xlsx"
    git("switch -c lee")
    commit(git, book, put("Loadout", 0, Qty=30))
    git("switch main")
    commit(git, book, put("Loadout", 0, Qty=22))
    assert "theirs: 30" in git("merge lee -m Merge", code=1)
    assert git("status --porcelain") == "AA party.xlsx\n"
    assert column(book, "Loadout", "Qty") == [22, 25]
    assert column(book, "Conflicts", "» Conflicts")[-1] == "Loadout!C2"


def test_another_kind_of_workbook_does_not_stop_git_diff(git, tmp_path):
    (tmp_path / "budget.xlsx").write_text("rent")
    git("add .")
    assert "cannot be compared" in git("diff --cached")

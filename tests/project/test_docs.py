import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (line.strip() for block in blocks(page, "console") for line in block.splitlines())
    return [
        shlex.split(line[2:].replace("python start.py", "macsys-xl"), comments=True)
        for line in lines
        if line.startswith("$ ")
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) or blocks(page, "python")], ids=lambda it: it.name
)
def test_the_commands_and_programs_on_a_page_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for program, *arguments in commands(page):
        if program == "cp":
            shutil.copy(*arguments)
        elif program == "mkdir":
            Path(*arguments).mkdir()
        else:
            ran = cli(*arguments)
            assert (program, ran.code in (0, 1)) == ("macsys-xl", True), f"{shlex.join(arguments)}: {ran.err}"
    for source in blocks(page, "python"):
        exec(source, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []


def test_every_command_is_in_a_guide():
    guides = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    names = [path.stem for path in (ROOT / "macsys_xl" / "cli" / "commands").glob("[a-z]*.py")]
    assert [name for name in names if f"macsys-xl {name}" not in guides] == []


def test_the_reference_is_current():
    for path, text in runpy.run_path(ROOT / "scripts" / "build_reference.py")["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run scripts/build_reference.py"

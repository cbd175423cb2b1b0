import csv
from pathlib import Path


def test_every_setting_says_what_it_means():
    path = Path(__file__).parents[2] / "workbooks" / "rules" / "settings.csv"
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    assert [row["Setting"] for row in rows if not row["Notes"]] == []

"""The spreadsheet that other tests drive does what its users would."""

from datetime import datetime

import pytest
from books import sheet_rows, write_book
from office import opened

pytestmark = pytest.mark.live


def test_typing_sorting_copying_deleting_and_saving(tmp_path):
    rows = [["Name", "N", "Twice"], ["b", 2, "=B2*2"], ["a", 1, "=B3*2"]]
    path = write_book(tmp_path / "a.xlsx", My_List=rows, Other=[[True, datetime(2020, 1, 2), "=1/0", "007"]])
    with opened(path) as book:
        sheet, other = book.sheets["My List"], book.sheets["Other"]
        assert other["A1:D1"].options(err_to_str=True).value == [True, datetime(2020, 1, 2), "#DIV/0!", "007"]
        other["A2"].value = """=IF(SUM('My List'!$C:$C)>0,SUM('My List'!C2:C9),"a,b")"""
        assert other["A2"].formula == """=IF(SUM('My List'!$C:$C)>0,SUM('My List'!C2:C9),"a,b")"""
        sheet["B2"].value = 5
        assert other["A2"].value == 12
        sheet["A2:C3"].sort(1)
        sheet["3:3"].copy(sheet["4:4"])
        sheet["2:2"].delete()
        book.app.calculate()
        assert other["A2"].value == 20
        book.save(tmp_path / "b.xlsx")
    assert sheet_rows(tmp_path / "b.xlsx", "My List") == [{"Name": "b", "N": 5, "Twice": 10}] * 2

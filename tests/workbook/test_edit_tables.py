import pytest
from workbook.handmade import edited, grid, loaded, parts, table, text, workbook

from macsys_xl.workbook.grid import Area
from macsys_xl.workbook.plan import Clear, Entry, SheetEdit

HEADERS = f'<row r="1">{text("A1", "Name")}<c r="B1" t="s"><v>0</v></c></row>'
TABLE = table("A1:B3", "Name", "DX")


def book(rows=HEADERS, tables=(TABLE,), **options):
    return workbook(rows, strings=("DX",), tables=tables, **options)


def adding(*headers):
    cells = {(1, column): Entry(header) for column, header in enumerate(headers, 3)}
    return SheetEdit("Data", cells=cells, span=Area(1, 1, 6, 2 + len(headers)))


def shape(data):
    found = loaded(data)["Data"].tables["Table1"]
    return found.ref, found.column_names


def test_a_filter_and_its_name_grow():
    name = '<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">Data!$A$1:$B$3</definedName>'
    data = book(tables=(), after='<autoFilter ref="A1:B3"/>', names=f"<definedNames>{name}</definedNames>")
    data = edited(data, adding("» Cost"))
    assert loaded(data)["Data"].auto_filter.ref == "A1:C6"
    assert b">'Data'!$A$1:$C$6<" in parts(data)["xl/workbook.xml"]


def test_a_filter_headed_elsewhere_stays():
    data = edited(book(tables=(), after='<autoFilter ref="A2:B3"/>'), adding("» Cost"))
    assert loaded(data)["Data"].auto_filter.ref == "A2:B3"


def test_a_table_grows_over_the_users_column_and_ours():
    data = book(HEADERS.replace("</row>", f"{text('C1', 'Mine')}</row>"))
    edit = SheetEdit("Data", cells={(1, 4): Entry("» Cost")}, span=Area(1, 1, 6, 4))
    assert shape(edited(data, edit)) == ("A1:D6", ["Name", "DX", "Mine", "» Cost"])


@pytest.mark.parametrize("header", ["", 12, "name", "» cost"])
def test_a_table_stops_at_a_header_it_cannot_have(header):
    assert shape(edited(book(), adding("» Cost", header, "» Roll")))[0] == "A1:C6"


def test_a_table_stops_at_its_totals_at_other_tables_and_at_merges():
    assert shape(edited(book(tables=(table("A1:B3", "Name", "DX", totals=1),)), adding("x")))[0] == "A1:C3"
    below = book(f'{HEADERS}<row r="5">{text("B5", "y")}</row>', (TABLE, table("B5:B6", "y", number=2)))
    assert shape(edited(below, adding("x")))[0] == "A1:C4"
    merged = book(after='<mergeCells><mergeCell ref="D2:D3"/></mergeCells>')
    assert shape(edited(merged, adding("x", "y")))[0] == "A1:C6"


@pytest.mark.parametrize(("value", "name"), [("Who", "Who"), ("", "Column1"), ("dx", "dx2"), (7, "7")])
def test_a_rewritten_header_renames_its_column(value, name):
    assert shape(edited(book(), SheetEdit("Data", cells={(1, 1): Entry(value)}))) == ("A1:B3", [name, "DX"])


def test_a_header_may_hold_a_line_break():
    assert grid(edited(book(), adding("a\nb"))).tables == [Area(1, 1, 6, 3)]


def test_an_emptied_last_column_leaves_the_table_unless_a_formula_names_it():
    edit = SheetEdit("Data", clear=Clear(1, {2}))
    assert shape(edited(book(), edit)) == ("A1:A3", ["Name"])
    named = book(f'{HEADERS}<row r="9"><c r="E9"><f>SUM(Table1[DX])</f></c></row>')
    assert shape(edited(named, edit)) == ("A1:B3", ["Name", "DX"])


def test_a_table_on_a_wiped_sheet_takes_the_place_of_our_filter():
    cells = {(1, column): Entry(name) for column, name in enumerate("abc", 1)}
    data = edited(book(), SheetEdit("Data", wipe=True, cells=cells, filter=Area(1, 1, 9, 3)))
    assert shape(data) == ("A1:C9", ["a", "b", "c"])

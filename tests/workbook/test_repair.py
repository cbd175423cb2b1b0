"""The repair checklist catches planted faults."""

import pytest
from repair import assert_sound
from workbook.handmade import SHEET, TABLE, changed, table, text, workbook

BOOK, TYPES, STYLES = "xl/workbook.xml", "[Content_Types].xml", "xl/styles.xml"
SOUND = workbook(
    f'<row r="1">{text("A1", "Name")}<c r="B1" t="s"><v>0</v></c></row>'
    '<row r="2"><c r="A2" s="1"><v>5</v></c><c r="B2"><f t="shared" ref="B2:B3" si="0">A2</f></c></row>',
    before='<cols><col min="1" max="2"/><col min="3" max="3"/></cols>',
    after='<mergeCells><mergeCell ref="E1:F1"/><mergeCell ref="E2:F2"/></mergeCells>'
    '<conditionalFormatting sqref="A1"><cfRule dxfId="0"/></conditionalFormatting>'
    '<dataValidations><dataValidation type="list"><formula1>"a,b"</formula1></dataValidation></dataValidations>',
    strings=("DX",),
    tables=(table("A1:B2", "Name", "DX"),),
    chain='<c r="B2" i="1"/>',
    names='<definedNames><definedName name="Party">Data!$A$1</definedName></definedNames>',
)
FAULTS = [
    (SHEET, "<tableParts>", "<sheetPr/><tableParts>", "out of order"),
    (SHEET, "<cols>", "<dimension/><dimension/><cols>", "repeated"),
    (SHEET, '<row r="2">', '<row r="1">', "row 1 is out of order"),
    (SHEET, 'r="B2"', 'r="A2"', "cell A2 is out of order"),
    (SHEET, 'r="B2"', 'r="B3"', "cell B3 is out of order"),
    (SHEET, 'r:id="rId1"', 'r:id="rId9"', "missing link"),
    (SHEET, 's="1"', 's="3"', "style out of range"),
    (SHEET, 'dxfId="0"', 'dxfId="1"', "dxfId"),
    (SHEET, "<v>0</v>", "<v>1</v>", "shared string"),
    (SHEET, "<v>5</v>", "<v>NaN</v>", "not a number"),
    (SHEET, "Name", "Na\x01me", "well-formed"),
    (SHEET, "Name", "x" * 32_768, "too long a text"),
    (SHEET, ">A2</f>", "/>", "lost its first cell"),
    (SHEET, "a,b", "a," * 128, "inline list"),
    (SHEET, "E2:F2", "F1:F2", "merges"),
    (SHEET, "E2:F2", "B2:C2", "table overlaps"),
    (SHEET, 'min="3"', 'min="2"', "columns overlap"),
    (SHEET, "<cols>", '<cols x14ac:a="1">', "well-formed"),
    (SHEET, "<worksheet", '<worksheet xmlns:mc="urn:mc" mc:Ignorable="xr"', "not declared"),
    (TABLE, 'name="DX"', 'name="IQ"', "header cells differ"),
    (TABLE, 'ref="A1:B2"', 'ref="A1:C2"', "fill its range"),
    (TABLE, 'ref="A1:B2"', 'ref="A1:B3"', "filter differs"),
    (STYLES, 'fontId="1"', 'fontId="2"', "fontId"),
    (BOOK, '"Data"', f'"{"x" * 32}"', "sheet name"),
    (BOOK, '"Party"', '"My party"', "defined name"),
    (BOOK, '"Party"', '"DX10"', "defined name"),
    (TYPES, "/xl/styles.xml", "/xl/other.xml", "content type"),
    ("xl/_rels/workbook.xml.rels", "styles.xml", "other.xml", "links to the missing"),
    ("xl/calcChain.xml", "B2", "A2", "calcChain"),
]


def test_a_sound_file_passes(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(SOUND)
    assert_sound(tmp_path / "book.xlsx")


@pytest.mark.parametrize(("part", "old", "new", "message"), FAULTS, ids=[fault[3] for fault in FAULTS])
def test_a_planted_fault_is_caught(part, old, new, message):
    with pytest.raises(AssertionError, match=message):
        assert_sound(changed(SOUND, part, old, new))

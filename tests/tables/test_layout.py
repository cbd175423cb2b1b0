import openpyxl
import pytest
from books import Priced, write_book

import macsys_xl

ADA = [["Name", "Class", "DX"], ["Ada", "Machinist", 12]]


def test_a_table_under_a_title_keeps_its_true_addresses():
    rows = [
        [],
        [None, None, "Characters"],
        [],
        [None, None, " name ", "CLASS", "dx"],
        [],
        [None, None, "Ada", "Machinist", "x"],
    ]
    assert Priced(**{" characters\u00a0": rows}).errors == ["bad-value  characters\u00a0!E6"]


def test_a_title_that_is_also_a_columns_name_is_not_the_header():
    assert [build["name"] for build in Priced(Mecha=[["Mecha"], [], ["Name"], ["Wren"]]).builds] == ["Wren"]
    assert Priced(Mecha=[["Mecha"], ["Name", "SPD"], ["Wren", 12]])["Wren"]["spent"] == 20


@pytest.mark.parametrize("header", ["Dexterity", "Reflexes", "RFX", "DEX", "DX (Dexterity)", "XD"])
def test_other_names_of_a_column_are_understood_or_reported(header):
    priced = Priced(Characters=[["Name", "Class", header], ADA[1]])
    assert (priced.errors, priced["Ada"]["spent"]) == (
        (["missing-column Characters!C1"], None) if header == "XD" else ([], 20)
    )


@pytest.mark.parametrize("header", ["Quantty", "Qyt", "Qty (boxes)"])
def test_no_default_stands_in_for_a_misspelt_column(header):
    priced = Priced(Mecha=[["Name"], ["Wren"]], Loadout=[["Owner", "Item", header], ["Wren", "Standard Armor", 20]])
    assert (priced.errors, priced["Wren"]["spent"]) == (["missing-column Loadout!C1"], None)


def test_a_users_own_columns_are_left_alone():
    priced = Priced(
        Characters=[
            ["Name", "Class", "HP", "Cost", "Status", "Country", "DX", "Dexterity"],
            ["Ada", "Machinist", 9, 9, "ok", "x", 12, 18],
        ],
        Mecha=[["Name", "Weight", "DR"], ["Wren", "40 tons", 5]],
    )
    assert (priced.errors, priced["Ada"]["spent"]) == ([], 20)


def test_a_column_twice_is_reported_at_both():
    priced = Priced(Characters=[["Name", "Class", "DX", "dx"], ["Ada", "Machinist", 12, 13]])
    assert (priced.errors, priced["Ada"]["spent"]) == (["duplicate Characters!C1", "duplicate Characters!D1"], None)


def test_a_missing_column_is_one_finding_and_prices_nobody_too_low():
    priced = Priced(Characters=ADA, Skills=[["Who", "Skill", "Level"], ["Ada", "Spear", 14], ["Ada", "Knife", 14]])
    assert (priced.errors, priced["Ada"]["spent"]) == (["missing-column Skills!A1"], None)
    nameless = Priced(
        Characters=[["Who", "Class"], ["Ada", "Tek"]], Traits=[["Owner", "Trait"], ["Ada", "Tek Aptitude"]]
    )
    assert nameless.errors == ["missing-column Characters!A1"]


@pytest.mark.parametrize(("name", "warnings"), [("Skill", []), ("Skils", ["near-miss Skils!A1"]), ("SKILLS", [])])
def test_a_near_miss_of_a_sheet_is_understood(name, warnings):
    priced = Priced(Characters=ADA, **{name: [["Owner", "Skill", "Level"], ["Ada", "Spear", 14]]})
    assert (priced["Ada"]["spent"], priced.warnings) == (28, warnings)


def test_a_second_sheet_of_a_kind_is_reported_and_an_unrelated_one_is_not():
    table = [["Owner", "Skill", "Level"], ["Ada", "Spear", 14]]
    priced = Priced(Characters=ADA, Skills=table, Skills2=table, Trains=[["From", "To"], ["a", "b"]])
    assert (priced["Ada"]["spent"], priced.warnings, priced.errors) == (28, ["near-miss Skills2!A1"], [])


def test_spells_on_a_sheet_of_their_own_are_not_passed_over_in_silence():
    skills, spells = (
        [["Owner", column, "Level"], ["Ada", name, 12]] for column, name in (("Skill", "Knife"), ("Spell", "Fog"))
    )
    assert Priced(Characters=ADA, Skills=skills, Spells=spells).warnings == ["near-miss Spells!A1"]


def test_a_workbook_with_no_sheet_of_ours_says_so(tmp_path, cli):
    ran = cli("check", write_book(tmp_path / "taxes.xlsx", Sheet1=ADA))
    assert ran.code == 2
    assert "It has no MACsys sheet, only Sheet1" in ran.err


def test_totals_repeated_headers_comments_and_spare_checkboxes_are_no_entries():
    rows = [
        ["Owner", "Item", "Qty", "Retrofit", "Notes"],
        ["Wren", "Standard Armor", 20, False],
        [None, None, None, None, "Accessories follow"],
        ["Owner", "Item", "Qty", "Retrofit", "Notes"],
        ["Wren", "Jump Jets"],
        [None, None, None, False],
        ["Total:", None, 21],
        [None, "Grand total", 21],
    ]
    priced = Priced(Mecha=[["Name"], ["Wren"]], Loadout=rows)
    assert (priced.errors, priced["Wren"]["spent"]) == ([], 30)


def test_a_character_may_be_called_total():
    assert Priced(Characters=[["Name", "Class"], ["Total", "Machinist"]]).builds[0]["name"] == "Total"


def test_merged_owners_hidden_rows_and_an_unlabelled_sum(tmp_path):
    rows = [
        ["Owner", "Item", "Qty"],
        ["Wren", "Standard Armor", 20],
        [None, "Jump Jets"],
        [],
        [None, None, "=SUM(C2:C3)"],
    ]
    path = write_book(tmp_path / "a.xlsx", Mecha=[["Name"], ["Wren"]], Loadout=rows)
    book = openpyxl.load_workbook(path)
    book["Loadout"].merge_cells("A2:A4")
    book["Loadout"].row_dimensions[3].hidden = True
    book.save(path)
    assert macsys_xl.check(path)[0].findings == []
    assert macsys_xl.show(path)[0]["spent"] == 30


def test_two_builds_of_one_name_own_nothing_for_sure():
    priced = Priced(
        Characters=[["Name", "Class"], ["Ada", "Mage"], ["A da", "Mage"], ["Bo", "Machinist"]],
        Traits=[["Owner", "Trait"], ["ada", "Magery"]],
    )
    assert priced.errors == ["duplicate Characters!A2", "duplicate Characters!A3"]
    assert [build["spent"] for build in priced.builds] == [None, None, 0]

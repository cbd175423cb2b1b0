import pytest
from books import WEAPONS, Priced

EXTENDED = [{"Setting": "Extended range", "Value": "yes"}]


def robot(designation, kind="Upgrade", cost=30, settings=(), **cells):
    return Priced(
        RA_Characters=[{"Name": "Unit", "Designation": designation}],
        RA_Purchases=[{"Owner": "Unit", "Item": "Part", "Kind": kind, "Cost": cost, **cells}],
        Settings=list(settings),
    )


@pytest.mark.parametrize(("cost", "fee"), [(30, 3), (31, 4), (1, 1), (0.5, 1)])
def test_worked_example_a_30_point_upgrade_costs_3_to_retrofit(cost, fee):
    unit = robot("Human", cost=cost, Retrofit="yes")["Unit"]
    assert (unit["spent"], unit["left"]) == (fee, 220 - fee)


@pytest.mark.parametrize(
    ("designation", "kinds"),
    [
        *((name, ["Upgrade"]) for name in ("Human", "Cyborg")),
        *(
            (name, ["Upgrade", "Ability", "Skill"])
            for name in ("Android", "Transhuman", "Support Unit", "Vehicle", "Mecha")
        ),
        ("Genetically Altered Human", []),
    ],
)
def test_who_may_retrofit_what(designation, kinds):
    assert [
        kind for kind in ("Upgrade", "Ability", "Skill") if not robot(designation, kind, Retrofit="x").errors
    ] == kinds


def test_a_refused_retrofit_refunds_nothing():
    for priced in (
        robot("Genetically Altered Human", Retrofit="yes"),
        robot("Android", Retrofit="yes", settings=[{"Setting": "Retrofit allowed", "Value": "no"}]),
    ):
        assert (priced.errors, priced["Unit"]["spent"]) == (["retrofit-not-allowed RA Purchases!E2"], 30)


def test_a_retrofit_ends_a_rows_effects_and_its_fee_does_not_raise_ego():
    priced = Priced(
        Mecha=[{"Name": "Wren", "Type": "Tek"}],
        Loadout=[
            ["Owner", "Item", "Qty", "Retrofit"],
            ["Wren", "Blaster", 5, "yes"],
            ["Wren", "Flight", 1, "yes"],
            ["Wren", "Hover"],
        ],
        Traits=[["Owner", "Trait", "Retrofit"], ["Wren", "Berserk", "yes"]],
        Weapons=WEAPONS,
    )
    assert priced.errors == ["retrofit-not-allowed Traits!C2", "missing-requirement Loadout!B4"]
    assert [priced["Wren"][key] for key in ("spent", "base_ego", "flight_mph")] == [20 + 3 + 5 - 15, 10, 0]


@pytest.mark.parametrize(("designation", "errors", "spent", "will"), [(None, 2, 12, 11), ("Android", 0, 2, 10)])
def test_macsys_characters_are_human_unless_designated(designation, errors, spent, will):
    priced = Priced(
        Characters=[{"Name": "Ada", "Class": "Machinist", "Designation": designation}],
        Traits=[{"Owner": "Ada", "Trait": "Strong Will", "Retrofit": True}],
        Skills=[{"Owner": "Ada", "Skill": "Spear", "Level": 12, "Retrofit": True}],
    )
    assert (len(priced.errors), priced["Ada"]["spent"], priced["Ada"]["will"]) == (errors, spent, will)


@pytest.mark.parametrize(
    ("level", "bands"), [(1, [[1, 10]]), (2, [[2, 10], [1, 20]]), (4, [[4, 10], [3, 20], [2, 30], [1, 40]])]
)
def test_worked_examples_of_extended_range(level, bands):
    cells = {"Power Level": level, "Range": 10}
    assert robot("Human", settings=EXTENDED, **cells)["RA Purchases!2"]["bands"] == bands
    assert "bands" not in robot("Human", **cells)["RA Purchases!2"]


def test_a_macsys_weapons_power_level_is_its_dice():
    priced = Priced(
        Mecha=[{"Name": "Wren"}],
        Loadout=[["Owner", "Item"], ["Wren", "Flamer"], ["Wren", "Blade"]],
        Weapons=WEAPONS,
        Settings=EXTENDED,
    )
    assert priced["Loadout!2"]["bands"] == [[3, 100], [2, 200], [1, 300]]
    assert "bands" not in priced["Loadout!3"]


def test_each_game_keeps_to_its_own_sheets():
    priced = Priced(
        Characters=[{"Name": "Ada", "Class": "Machinist"}],
        Mecha=[{"Name": "Wren"}],
        RA_Characters=[{"Name": "Unit", "Designation": "Android"}],
        Traits=[{"Owner": "Unit", "Trait": "Luck"}],
        Skills=[{"Owner": "Wren", "Skill": "Knife", "Level": 10}],
        Loadout=[{"Owner": "Ada", "Item": "Laser"}],
        RA_Purchases=[{"Owner": "Ada", "Item": "Part", "Kind": "Upgrade", "Cost": 1}],
        Weapons=WEAPONS,
    )
    assert priced.errors == [
        f"not-allowed {place}" for place in ("Traits!B2", "Skills!A2", "Loadout!A2", "RA Purchases!A2")
    ]

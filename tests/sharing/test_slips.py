"""Natural slips of a group that shares a campaign."""

import pytest
from books import sheet_rows

import macsys_xl


@pytest.fixture
def handed_out(example, cli, tmp_path):
    campaign, kim = example("campaign"), tmp_path / "kim.xlsx"
    cli("split", campaign, "--player", "Kim", "-o", kim)
    return campaign, kim


def test_the_wrong_base_does_not_empty_a_campaign(handed_out, cli):
    campaign, kim = handed_out
    before = campaign.read_bytes()
    ran = cli("merge", campaign, campaign, kim, "-o", campaign)
    assert (ran.code, campaign.read_bytes()) == (2, before)
    assert "would remove 7 of the 9 builds" in ran.err
    assert "Mule: removed this mecha" in cli("merge", campaign, campaign, kim, "-o", campaign, "--force").out


def test_a_merge_says_which_rules_it_took(handed_out, cli, tmp_path):
    campaign, kim = handed_out
    cli("rename", kim, "Talons", "Nails", "-o", tmp_path / "back.xlsx")
    assert (
        "Weapons, Nails: renamed from Talons" in cli("merge", kim, campaign, tmp_path / "back.xlsx", "-o", campaign).out
    )


def test_builds_follow_a_rule_that_sync_renames(handed_out, cli):
    campaign, kim = handed_out
    cli("rename", campaign, "Light Laser", "Pulse Gun")
    assert cli("sync", "--rules", campaign, kim).code == 0
    assert "Pulse Gun" in [row["Item"] for row in sheet_rows(kim, "Loadout")]
    assert macsys_xl.check(kim, rules=campaign)[0].findings == []


def test_split_takes_every_player_named(example, cli, tmp_path):
    cli("split", example("campaign"), "--player", "Kim", "--player", "Lee", "-o", tmp_path / "two.xlsx")
    assert [build["name"] for build in macsys_xl.show(tmp_path / "two.xlsx")] == [
        "Tess Okoro",
        "Mac Brennan",
        "Wren",
        "Mule",
    ]

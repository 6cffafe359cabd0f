import pytest

from tweetsent_core.topics.identity import known


@pytest.mark.parametrize(
    "cell", ["[deleted]", "N/A", "Deleted User", "A Google User", "Usuario anónimo", "Akun dihapus", "000"]
)
def test_a_placeholder_in_any_packs_language_is_no_author(cell):
    assert known([cell, "ana"]) == ["", "ana"]


@pytest.mark.parametrize("cell", ["@unknown", "unknown_artist", "nadia", "user17"])
def test_a_name_that_resembles_one_is_kept(cell):
    assert known([cell]) == [cell]

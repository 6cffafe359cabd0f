import pytest

from tweetsent_core.errors import InputError
from tweetsent_core.io.times import parse_counts
from tweetsent_core.packs.folder import installed_spellings


@pytest.mark.parametrize(
    "value",
    ["1200", " 1200.0", "1,200", "1.200", "1\xa0200", "1,200.00", "1.2K", "1,2 rb", "1.2E+03", "１２００"],
)
def test_spellings(value):
    assert parse_counts([value, ""], installed_spellings()).tolist() == [1200, 0]


@pytest.mark.parametrize("value", ["many", "-3", "1.5", "9" * 400])
def test_what_is_not_a_count(value):
    with pytest.raises(InputError, match=r"Post 2 .* --reposts-column"):
        parse_counts(["1", value], installed_spellings())

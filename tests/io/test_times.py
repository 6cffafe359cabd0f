import pytest

from tweetsent_core.errors import InputError
from tweetsent_core.io.times import parse_times
from tweetsent_core.packs.folder import installed_spellings


def parsed(*values):
    return parse_times(values, installed_spellings()).astype(str).tolist()


@pytest.mark.parametrize(
    "value",
    [
        "Thu Aug 15 19:50:00 +0000 2024", "Thu, 15 Aug 2024 19:50:00 GMT", "2024-08-15T19:50:00.000Z",
        "2024-08-16T02:50:00+07:00", "2024-08-15 19:50", "2024-08-15 19.50", "2024-08-15 19:50:00 UTC",
        "2024/8/15 19:50", "1723751400", "1723751400000", "1723751400.0", "45519.826388889", "202408151950",
        "15/08/2024 19:50", "8/15/24 7:50 PM", "15.08.2024 19:50:00", "15-Aug-24 19:50",
        "August 15th, 2024 at 7:50pm", "7:50 PM · Aug 15, 2024", "Jumat, 16 Agustus 2024 pukul 02.50 WIB",
        "jueves, 15 de agosto de 2024, 7:50 p. m.", "15 ago. 2024 14:50 GMT-5",
        "Fri Aug 16 2024 02:50:00 GMT+0700 (Western Indonesia Time)",
    ],
)  # fmt: skip
def test_spellings(value):
    assert parsed(value) == ["2024-08-15T19:50:00"]


def test_a_shop_puts_words_before_its_dates():
    shown = "Reviewed in the United States on May 28, 2024", "Reseñado en México el 28 de mayo de 2024"
    assert parsed(*shown) == ["2024-05-28T00:00:00"] * 2
    with pytest.raises(InputError, match="not a time"):
        parsed("My parcel was due on May 28, 2024")


def test_empty_values():
    assert parsed("", " ", "NaN") == ["NaT"] * 3
    assert parse_times([], installed_spellings()).dtype == "datetime64[s]"


def test_mar_is_a_tuesday_or_march():
    assert parsed("mar, 4 jun 2024", "5 mar 2024") == ["2024-06-04T00:00:00", "2024-03-05T00:00:00"]


def test_the_whole_column_decides_the_order():
    assert parsed("03/06/2024", "25/06/2024")[0] == "2024-06-03T00:00:00"
    assert parsed("03/06/2024", "06/25/2024")[0] == "2024-03-06T00:00:00"
    assert parsed("06/06/2024") == ["2024-06-06T00:00:00"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["03/06/2024", "04/06/2024"], "'03/06/2024' could be day or month first"),
        (["25/06/2024", "06/25/2024"], "has the day first"),
        (["2024-06-03", "2 days ago", "3 days ago"], "Post 2 has '2 days ago'"),
        (["31/02/2024"], "not a time"),
        (["07:50"], "not a time"),
        (["2024-06-03 07:50 XYZ"], "not a time"),
    ],
)
def test_nothing_is_guessed(values, message):
    with pytest.raises(InputError, match=message):
        parse_times(values, installed_spellings())


@pytest.mark.parametrize("value", ["31/02/2024", "0000-01-01T00:00:00Z", "0001-01-01", "9999-12-31", "0"])
def test_one_impossible_date_is_no_time(value, caplog):
    assert parsed("25/06/2024", value) == ["2024-06-25T00:00:00", "NaT"]
    assert f"Post 2 has '{value}'" in caplog.text


@pytest.mark.parametrize(
    "value",
    [
        "2024-06-13 20:00", "13/06/2024, 20:00", "13 Jun 2024 8:00 pm", "45456.8333333", "202406132000",
        "2024-06-13T13:00:00Z", "2024-06-13T15:00+02:00", "1718283600", "Thu Jun 13 13:00:00 +0000 2024",
        "13 Juni 2024 21.00 WITA",
    ],
)  # fmt: skip
@pytest.mark.parametrize("zone", ["asia/jakarta", "+07:00"])
def test_a_time_with_no_zone_is_in_the_zone_given_and_any_other_is_moved_there(value, zone):
    assert str(parse_times([value], installed_spellings(), zone=zone)[0]) == "2024-06-13T20:00:00"

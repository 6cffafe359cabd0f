from importlib.resources import files

from tweetsent_core.errors import UsageError
from tweetsent_core.topics.query import folded, parse_query

TEXTS = [
    "My BAG is lost",
    "Two bags, on time",
    "#Baggage: the time is on my side",
    "Café &amp; Wi-Fi cost 1,000",
    "late\nor lost😡",
    "ΟΔΟΣ ｌａｔｅ 行李丢了 ❤️",
    "",
]
# The texts that match, or the message.
CASES = {
    "bag": [0],
    "bag*": [0, 1, 2],
    "*age": [2],
    "bag lost": [0],
    "bag AND lost": [0],
    "bag OR late": [0, 4, 5],
    "bag, late": [0, 4, 5],
    "late OR bag lost": [0, 4, 5],
    "(late OR bag) lost": [0, 4],
    "lost NOT bag": [4],
    "NOT (bag* OR late)": [3, 6],
    "NOT NOT bag": [0],
    '"on time"': [1],
    "“on tim*”": [1],
    "on time": [1, 2],
    "or": [4],
    '"OR"': [4],
    "CAFE wi-fi 1,000": [3],
    "amp": [],
    "#baggage": [2],
    "😡 OR ❤": [4, 5],
    "οδοσ": [5],
    "*行李*": [5],
    "": "A word is missing at the end.",
    "bag OR": "A word is missing at the end.",
    "AND bag": "A word is missing before AND.",
    "()": "A word is missing before ).",
    "(bag": "A bracket is not closed.",
    "bag)": "A bracket is closed that was not opened.",
    '"on time': "A quotation mark is not closed.",
    "bag *": "* has no letter, digit or emoji.",
    "(" * 60 + "bag" + ")" * 60: "The brackets go too deep.",
    "bag " * 2001: "A search can have at most 2000 parts.",
}
IN_THE_PAGE = """([cases, texts]) => cases.map((written) => {
  try {
    const query = parseQuery(written);
    return texts.flatMap((text, place) => (query(folded(text)) ? [place] : []));
  } catch (error) {
    return error.message;
  }
})"""


def in_python(written):
    try:
        return parse_query(written).matches(folded(TEXTS)).nonzero()[0].tolist()
    except UsageError as error:
        return str(error)


def test_a_themes_file_and_the_page_read_a_search_alike(request):
    assert {written: in_python(written) for written in CASES} == CASES
    page = request.getfixturevalue("browser").new_page()
    page.add_script_tag(content=(files("tweetsent_core.topics") / "templates/query.js").read_text("utf-8"))
    assert dict(zip(CASES, page.evaluate(IN_THE_PAGE, [list(CASES), TEXTS]), strict=True)) == CASES

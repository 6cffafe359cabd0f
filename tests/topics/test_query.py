import random
from importlib.resources import files

from tweetsent_core.errors import UsageError
from tweetsent_core.text.vocabulary import Splitter
from tweetsent_core.topics.monitor import Monitor
from tweetsent_core.topics.query import Index, parse_query

TEXTS = [
    "My BAG is lost",
    "Two bags, on time",
    "#Baggage: the time is on my side",
    "Café &amp; Wi-Fi cost 1,000",
    "late\nor lost😡",
    "ΟΔΟΣ ｌａｔｅ 行李丢了 ❤️",
    "",
    "@AT&amp;T owes me $5 :( wi fi, baggage",
]
# The texts that match, or the message.
CASES = {
    "bag": [0],
    "bag*": [0, 1, 2, 7],
    "*age": [2, 7],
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
    "bag or late": 'Write OR in capitals, or "or" in quotes for the word.',
    '"OR"': [4],
    "CAFE wi-fi 1,000": [3],
    "amp": [],
    "#baggage": [2],
    "#bag*": [2],
    "baggage": [2, 7],
    "@baggage": [],
    "wi-fi": [3, 7],
    "at&t $5": [7],
    "$1": [],
    '":("': [7],
    '"bags, on"': [1],
    '"bag, is"': [],
    "lost -bag": [4],
    "lost \u2013bag": [4],
    'time -"on time"': [2],
    "lost -(late, time)": [0],
    "lost - bag": "Put the minus right before its word, as in: bag -tea",
    "lost -": "A word is missing at the end.",
    "lost, -bag": "A minus can't follow OR or a comma. Write: (bag OR luggage) -tea",
    **{
        f"lost {part}": f'{part} is not understood. Use AND, OR, NOT or -word, or "{part}" to find just that.'
        for part in [
            "+bag",
            "!bag",
            "--bag",
            "bag|late",
            "|",
            "&&",
            "b*g",
            "ba?",
            "bag~2",
            "bag^2",
            "from:ann",
            "NEAR",
            "NEAR/3",
            "'bag'",
            "[bag]",
            "bag;",
        ]
    },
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


def as_written(texts):
    return Index(Splitter().as_written(texts), [""] * len(texts), None)


def in_python(written):
    try:
        return as_written(TEXTS).matches(parse_query(written)).nonzero()[0].tolist()
    except UsageError as error:
        return str(error)


def test_a_themes_file_and_the_page_read_a_search_alike(request):
    assert {written: in_python(written) for written in CASES} == CASES
    page = request.getfixturevalue("browser").new_page()
    page.add_script_tag(content=(files("tweetsent_core.topics") / "templates/query.js").read_text("utf-8"))
    assert dict(zip(CASES, page.evaluate(IN_THE_PAGE, [list(CASES), TEXTS]), strict=True)) == CASES


def test_no_mark_is_dropped():
    """A search with a mark is refused, or finds other posts than the one without."""
    texts = as_written(["bag", "bags", "teabag", "bag tea", "tea"])

    def found(written):
        try:
            return texts.matches(parse_query(written)).tolist()
        except UsageError:
            return None

    for mark in "!#$%&'()*+-./:;<=>?@[\\]^_`{|}~¿¡…€≠·":
        assert found(f"{mark}bag") != found("bag") != found(f"bag{mark}"), mark


def test_a_search_and_the_texts_are_normalised_alike():
    texts = ["gak bisa dibuka", "tdk bs dibuka!", "bisa dibuka", "so laaate @ann", "#LostBag", "lemottt"]
    index = Monitor("auto", "monitor", "rules", (), (), None).matcher.index(
        texts, ["id", "id", "id", "en", "en", "id"]
    )
    cases = {
        '"tidak bisa dibuka"': [0, 1],
        '"ga bs dibuka"': [0, 1],
        'dibuka NOT "tidak bisa"': [2],
        "late": [3],
        "laaate": [3],
        '"lost bag" lostbag': [4],
        "*mot": [5],
        "mention": [],
        '"dibuka so"': [],
    }
    assert {search: index.matches(parse_query(search)).nonzero()[0].tolist() for search in cases} == cases


def test_a_phrase_finds_what_a_scan_of_each_text_finds():
    pick, words = random.Random(0), ["a", "ab", "ba", "b"]
    texts = [" ".join(pick.choices(words, k=pick.randrange(5))) for _ in range(100)]
    index = as_written(texts)
    for _ in range(200):
        phrase = pick.choice("* ") + " ".join(pick.choices(words, k=pick.randint(1, 3))) + pick.choice("* ")
        scanned = [phrase.strip("*") in f" {text} " for text in texts]
        assert index.matches(parse_query(f'"{phrase.strip()}"')).tolist() == scanned, phrase

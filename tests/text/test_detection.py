import pickle

import numpy as np
import pytest

from tweetsent_core.errors import UsageError
from tweetsent_core.packs.folder import RESOURCES, rows
from tweetsent_core.text import vocabulary
from tweetsent_core.text.detection import Detector, main_language

PACKS = ["en", "es", "id"]
PORTUGUESE = "Não gostei do atendimento, demorou muito"


@pytest.fixture(scope="module")
def detector():
    return Detector(PACKS)


@pytest.mark.parametrize(
    ("code", "post"),
    [
        ("en", "superb!!!"),
        ("en", "gooood"),
        ("en", "@la_casa_de_la_playa thanks https://example.org/que/de/la"),
        ("es", "buenííísimo"),
        ("es", "#MuyFeliz"),
        ("es", "xq no vienes"),
        ("id", "mantaaap"),
        ("id", "gk bgt"),
        ("id", "makanannya enak, recommended"),
        ("xx", "Não gostei do atendimento, demorou muito"),
        ("xx", "Le train est encore en retard ce matin"),
        ("xx", "Das Essen war leider kalt"),
        ("xx", "Сегодня хорошая погода"),
        ("xx", "今日は楽しかった"),
        ("xx", "the best Сегодня хорошая погодка"),
        ("xx", "😀 123"),
        ("xx", ""),
    ],
)
def test_a_post_finds_its_language(detector, code, post):
    assert detector.codes[detector([post])[0]] == code


NAMES = (
    "Emily", "Siti", "Priya", "Carlos", "Wati", "Oluwaseun", "Nguyễn", "Mehmet", "Иван", "Dan", "Linda",
    "Cuernavaca", "Deutschland", "Juan Carlos Pérez", "Maria de la Cruz", "Virgil van Dijk", "Buenos Aires",
    "Jakarta", "surabaya", "GARCÍA", "@siti.yang.baik.social", "u/el_mejor_de_todos",
)  # fmt: skip


@pytest.mark.parametrize(
    ("code", "shape"),
    [
        ("en", "Go {}!"),
        ("en", "{} rocks"),
        ("en", "ok {}"),
        ("es", "Vamos {}"),
        ("es", "No, {}"),
        ("id", "Ayo {}"),
    ],
)
def test_a_name_does_not_choose_the_language(detector, code, shape):
    found = detector([shape.format(name) for name in NAMES])
    assert {name: detector.codes[place] for name, place in zip(NAMES, found, strict=True)} == dict.fromkeys(
        NAMES, code
    )


@pytest.mark.parametrize(
    ("code", "post"),
    [
        ("en", "No Good"),
        ("en", "Total Waste"),
        ("es", "Qué Linda"),
        ("es", "No Me Gusta"),
        ("id", "Aplikasi Bagus"),
    ],
)
def test_title_case_and_capitals_are_still_words(detector, code, post):
    assert [detector.codes[place] for place in detector([post, post.upper()])] == [code, code]


@pytest.mark.parametrize(
    ("code", "post"),
    [
        ("en", "@zuvira #neveragain"),
        ("en", "#worstairlineever"),
        ("en", "lostluggage"),
        ("es", "#nuncamas"),
        ("es", "#muymalservicio"),
        ("id", "#kecewaberat"),
        ("id", "#pelayananburuk"),
        ("en", "ugh, messsy"),
        ("en", "Slovenly"),
        ("es", "Antipáticas, groseras"),
        ("id", "Kulkasnya"),
        ("xx", "#hudumambaya"),
        ("xx", "#schlechteressen"),
        ("xx", "Asante sana rafiki"),
        ("xx", "Bahut bura hai"),
    ],
)
def test_a_joined_stretched_rare_or_inflected_word_finds_its_pack(detector, code, post):
    assert detector.codes[detector([post])[0]] == code


@pytest.mark.parametrize(
    "name", ["Los Angeles", "Banco Santander", "El Corte Inglés", "New York", "Di Maria"]
)
def test_the_first_word_of_a_name_does_not_choose_the_language(detector, name):
    found = detector([f"{name} {word}" for word in ("sucks", "asqueroso", "jelek")])
    assert [detector.codes[place] for place in found] == PACKS


@pytest.mark.parametrize("lang", PACKS)
def test_a_glance_finds_what_a_full_reading_would(detector, sample_of, lang):
    texts = [" ".join(text.split()[:words]) for text in sample_of(lang).texts for words in (2, 4, 99)]
    scores = detector._scorer.in_full(texts)
    in_full = np.where(detector._scorer.fits_no_pack(scores), len(PACKS), scores[: len(PACKS)].argmax(axis=0))
    assert (detector(texts) == in_full).mean() > 0.99


def test_a_post_has_the_same_language_alone_as_among_others(detector, sample_of):
    texts = [" ".join(text.split()[-3:]) for lang in PACKS for text in sample_of(lang).texts[:60]]
    texts += ["#neveragain", "Mbaya", "", "Los Angeles sucks"]
    assert [detector([text])[0] for text in texts] == detector(texts).tolist()


@pytest.mark.parametrize("lang", PACKS)
def test_the_samples_are_recognised(detector, sample_of, lang):
    texts = sample_of(lang).texts
    assert (detector(texts) == PACKS.index(lang)).sum() >= 0.97 * len(texts)


@pytest.mark.parametrize("lang", ["ro", "cs", "sk", "sl", "da", "nb", "fi", "hu", "lt", "lv"])
def test_a_distant_language_in_latin_letters_is_not_taken_for_a_pack(detector, lang):
    written = rows(RESOURCES / "labels" / "other-languages-written.tsv")
    texts = [text for _, (code, _, text) in written if code == lang]
    assert (detector(texts) == len(PACKS)).mean() >= 0.9


def test_posts_in_bulk_are_grouped_as_a_few_are(detector, sample_of, monkeypatch):
    texts = [text for lang in PACKS for text in sample_of(lang).texts[:20]] + [PORTUGUESE, "", "😀"] * 4
    few = list(detector.groups(texts, ["en", "es", "xx"]))
    monkeypatch.setattr(vocabulary, "FEWEST_IN_BULK", 3)
    assert list(detector.groups(texts, ["en", "es", "xx"])) == few
    assert [group.has_model for group in few] == [True, True, True, False, False]


def test_only_the_given_packs_take_part():
    posts = ["the food was cold", "la comida estaba fría"]
    assert Detector(["es"])(posts)[-1] == 0
    assert Detector(["es"]).codes == ["es", "xx"]


def test_a_detector_travels_without_its_tables(detector):
    detector(["hello"])
    sent = pickle.dumps(detector)
    assert len(sent) < 200
    assert pickle.loads(sent)(["gracias"]).tolist() == [1]


def test_the_main_language_is_refused_for_an_even_mix(sample_of):
    english, spanish = sample_of("en").texts[:50], sample_of("es").texts[:50]
    assert main_language(spanish + english[:3]) == "es"
    with pytest.raises(UsageError, match="Choose with --lang"):
        main_language(spanish + english)


def test_a_large_share_with_no_pack_is_refused_with_the_shares(sample_of):
    spanish = sample_of("es").texts[:56]
    with pytest.raises(UsageError, match=r"56% in es, 44% in a language with no pack.*--lang xx"):
        main_language(spanish + [PORTUGUESE] * 44)
    assert main_language([PORTUGUESE] * 5) == "xx"
    assert main_language(spanish + [PORTUGUESE] * 5) == "es"
    assert main_language(spanish + ["😀 123"] * 44) == "es"


def test_no_posts_have_no_languages(detector):
    assert (detector([]).tolist(), detector.groups([], PACKS)) == ([], [])

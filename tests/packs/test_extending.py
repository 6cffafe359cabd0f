import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tweetsent as ts
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.language import Language
from tweetsent_core.packs.folder import installed_comparisons, varieties
from tweetsent_core.registry import PACKS_VARIABLE, registry
from tweetsent_core.text.detection import Detector, main_language

PACKS = {
    "zz": {"pack.yaml": "extends: id"},
    "zz-zz": {"pack.yaml": "extends: zz"},
    "jv": {
        "pack.yaml": "extends: id\n"
        "recipe: {normalize: {order: [lowercase, slang, affixes], laughter: {longest: 4}}}",
        "lexicon.tsv": "elek\t-2.5\napik\t2.5\npercuma\t2\nbgt\t-2\nnesu\t-2",
        "negators.tsv": "mboten",
        "intensifiers.tsv": "tenan\t1.4\tafter",
        "stopwords.tsv": "kowe\nkaro\nkuwi\nkecewa",
        "slang.tsv": "uelek\telek",
        "affixes.tsv": "-e\t-",
        "comparisons.tsv": "tinimbang\trival",
        "removed.tsv": "bukan\nyang\nburuk\ndaripada\ndi-",
    },
    "jv-x": {"pack.yaml": "extends: jv", "lexicon.tsv": "mbois\t3\nnesu\t-4", "removed.tsv": "apik"},
}
MALAY = "Saya kecewa kerana perkhidmatan di kedai ini teruk betul"


def write_packs(root, packs):
    for code, files in packs.items():
        (root / code).mkdir()
        for name, text in files.items():
            (root / code / name).write_text(f"{text}\n", encoding="utf-8")
    return root


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    return write_packs(tmp_path_factory.mktemp("packs"), PACKS)


@pytest.fixture
def install(monkeypatch, tmp_path, family):
    def only(*codes, **written):
        write_packs(tmp_path, written)
        folders = [*(family / code for code in codes), *(tmp_path / code for code in written)]
        monkeypatch.setenv(PACKS_VARIABLE, ":".join(map(str, folders)))
        registry.cache_clear()

    yield only
    registry.cache_clear()


@pytest.mark.parametrize("model", [None, "rules", "accurate"])
def test_an_empty_child_gives_its_parents_answers(install, sample_of, model):
    install("zz", "zz-zz")
    parent, child = (ts.Predictor(lang, model) for lang in ("id", "zz-zz"))
    words = sorted({word for text in sample_of("id").texts for word in text.split()})
    posts = st.lists(st.sampled_from([*words, "daripada", "Zuvira"]), max_size=12).map(" ".join)

    @settings(max_examples=3)
    @given(st.lists(posts, min_size=3, max_size=3))
    def check(texts):
        texts = [*texts, f"Zuvira lebih bagus daripada Kopra {texts[0]}"]
        for target in (None, "Zuvira"):
            found = [each.predict(texts, target).probabilities for each in (parent, child)]
            np.testing.assert_array_equal(*found)
        assert parent.explain(texts[-1]).words == child.explain(texts[-1]).words

    check()


def test_an_empty_child_normalises_and_trains_as_its_parent(install, sample_of):
    install("zz")
    texts, labels = sample_of("id").texts[:60], sample_of("id").labels[:60]
    assert ts.normalize(texts, "zz") == ts.normalize(texts, "id")
    models = [ts.train(texts, labels, lang, overrides={"seed": None}) for lang in ("id", "zz")]
    np.testing.assert_array_equal(*(model.predict(texts).probabilities for model in models))
    assert ts.check_pack("zz").faults == []


@pytest.mark.parametrize("model", [None, "rules"])
def test_a_child_adds_overrides_and_removes(install, model):
    install("jv", "jv-x")
    posts = {
        "kamare uelek tenan": "negative",
        "filmnya apike": "positive",
        "ongkirnya percuma": "positive",
        "kamarnya bgt": "negative",
        "kamarnya mboten bagus": "negative",
        "kamarnya bukan bagus": "positive",
        "kamarnya buruk": "neutral",
        "kamarnya kecewa": "neutral",
        "kamarnya jelek": "negative",
    }
    assert dict(zip(posts, ts.predict(list(posts), "jv", model).labels, strict=True)) == posts
    assert ts.predict(["kamarnya mbois", "kamarnya elek"], "jv-x", model).labels == ["positive", "negative"]


def test_rules_settings_and_comparisons_are_layered(install):
    install("jv", "jv-x")
    child, grandchild = Language.installed("jv"), Language.installed("jv-x")
    assert "yang" not in child.tables.stopwords
    assert (child.lexicon.base("dibagus"), Language.installed("id").lexicon.base("dibagus")) == (
        "dibagus",
        "bagus",
    )
    assert (grandchild.tables.lexicon["apik"][0], grandchild.tables.lexicon["nesu"][0]) == (0, -4)
    rivals = installed_comparisons("jv-x")["rival"]
    assert ("tinimbang" in rivals, "daripada" in rivals) == (True, False)
    # The inherited model keeps its steps, and takes the child's parameters.
    assert ts.Predictor("jv").model_for("jv").analyzer(["hahahaha sih"]).joined() == ["haha sih"]


def test_a_childs_model_needs_no_pack_and_can_be_shipped(install, family, tmp_path):
    install("jv")
    posts, file = ["Zuvira luwih apik daripada Kopra", "kamare elek"], tmp_path / "jv.tweetsent"
    ts.train(["apik", "elek", "kuwi"] * 5, ["negative", "positive", "neutral"] * 5, "jv", "linear").save(file)
    answers = ts.predict(posts, "jv", file).probabilities
    install()
    np.testing.assert_array_equal(ts.predict(posts, "jv", file).probabilities, answers)
    install(jv=PACKS["jv"], jw={"pack.yaml": "extends: jv"})
    shutil.copy(file, tmp_path / "jv" / "model.tweetsent")
    for lang in ("jv", "jw"):
        np.testing.assert_array_equal(ts.predict(posts, lang).probabilities, answers)


@pytest.mark.parametrize(
    ("parent", "message"),
    [("bb", "in a circle: aa → bb → aa"), ("qq", "no pack 'qq'"), ("xx", "no pack 'xx'")],
)
def test_a_loop_or_a_missing_parent_is_named(install, parent, message):
    install(aa={"pack.yaml": f"name: A\nextends: {parent}"}, bb={"pack.yaml": "extends: aa"})
    for lang in ("aa", "auto"):
        with pytest.raises(InputError, match=message):
            ts.predict("bagus", lang)
    (fault,) = ts.check_pack("aa").faults
    assert (fault.line, message in fault.message) == (2, True)
    assert ts.predict("bagus", "id", "rules").label == "positive"


def test_check_reads_a_child_with_its_parent(install):
    install(
        "jv",
        aa={
            "pack.yaml": "extends: jv",
            "removed.tsv": "elek\nellek",
            "slang.tsv": "xde\tgak ada",
            "lexicon.tsv": "#gagalx\t-2\nxde\t2",
        },
    )
    assert ts.check_pack("jv").faults == []
    assert [(fault.file.name, fault.line) for fault in ts.check_pack("aa").faults] == [
        ("lexicon.tsv", 2),
        ("removed.tsv", 2),
        ("slang.tsv", 1),
    ]


def test_a_child_takes_only_the_posts_that_show_it(install, sample_of):
    texts = [text for lang in ("id", "en", "es") for text in sample_of(lang).texts]
    before = [Detector().codes[place] for place in Detector()(texts)]
    install("zz", "jv", "jv-x", ms={"pack.yaml": "extends: id\nwordfreq: ms"})
    shown = {"kowe nesu karo aku": "jv", "kowe mbois": "jv-x", MALAY: "ms", "percuma bgt": "id"}
    detector = Detector()
    assert [detector.codes[place] for place in detector([*texts, *shown])] == [*before, *shown.values()]
    # With no model of its own, a child's posts go to its parent's, and the reverse.
    for code in ("id", "jv"):
        assert detector.groups([MALAY, "kamarnya bagus"], [code]) == [(code, [0, 1], True)]
    assert main_language([MALAY] * 100 + texts[:200]) == "id"
    assert main_language([MALAY] * 200 + texts[:100]) == "ms"


def test_a_word_that_is_common_in_the_parent_takes_no_post_by_itself(install):
    install(ar={"pack.yaml": "extends: es", "lexicon.tsv": "mortal\t2.5\nbárbaro\t3\ntrucho\t-2"})
    posts = [
        "un accidente mortal en la carretera",
        "fue un crimen bárbaro y mortal",
        "el hotel es muy trucho",
    ]
    assert ts.predict(posts, model="rules").languages == ["es", "es", "ar"]
    assert ts.predict("la fiesta estuvo mortal", "ar", "rules").label == "positive"


def test_a_childs_draft_says_that_it_found_nothing(tmp_path):
    made = ts.new_pack("es-ar", tmp_path / "es-ar", extends="es", data_only=True, posts=["el hotel es bueno"])
    text = "\n".join(made.lines())
    assert text.startswith("Drafted: nothing") and "review.csv" not in text
    with pytest.raises(UsageError, match="'es-ar' extends 'es', which ships"):
        ts.train_pack(made.folder, ["hola"])


def test_a_close_pack_that_extends_nothing_leaves_the_parent_alone(install, sample_of):
    texts = [*sample_of("id").texts, "Saya kecewa kerana bas lewat hampir sejam"]
    before = ts.predict(texts, model="rules")
    install(ms={"pack.yaml": "wordfreq: ms", "lexicon.tsv": "hampeh\t-2"}, pt={"pack.yaml": "wordfreq: pt"})
    assert varieties() == {"ms": "id"}
    after = ts.predict([*texts, "filem tu memang hampeh"], model="rules")
    np.testing.assert_array_equal(after.probabilities[:-1], before.probabilities)
    assert after.languages[-1] == "ms"


def test_a_close_guest_keeps_the_words_that_both_languages_use(install):
    install(ms={"pack.yaml": "wordfreq: ms\nmixes_in: [id]", "lexicon.tsv": "percuma\t1"})
    assert ts.predict(["suka", "percuma"], "ms", "rules").labels == ["positive", "positive"]
    assert Language.installed("id").tables.lexicon.keys() <= Language.installed("ms").table("lexicon").keys()


def test_a_new_child_is_minimal(install, tmp_path, monkeypatch):
    made = ts.new_pack("su", tmp_path / "su", extends="id", data_only=True)
    assert (made.entries, ts.check_pack(made.folder).faults) == ({}, [])
    with pytest.raises(UsageError, match="takes an installed pack"):
        ts.new_pack("su", tmp_path / "other", extends="idd")
    monkeypatch.setenv(PACKS_VARIABLE, str(made.folder))
    registry.cache_clear()
    assert ts.predict("kamarnya bagus", "su").label == "positive"


def test_a_child_without_spaces_is_found_in_running_text(install):
    parent = {"pack.yaml": "name: A", "lexicon.tsv": "喜欢\t2\n讨厌\t-2", "stopwords.tsv": "我\n这个"}
    install(zh=parent, yue={"pack.yaml": "extends: zh", "lexicon.tsv": "钟意\t2"})
    found = ts.predict(["我钟意这个", "我喜欢这个"], model="rules")
    assert (found.languages, found.labels) == (["yue", "zh"], ["positive", "positive"])

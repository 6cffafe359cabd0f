import dataclasses
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tweetsent_core import Predictor, train
from tweetsent_core.authoring.check import Listing, pack_faults, unreachable_terms
from tweetsent_core.language import Language
from tweetsent_core.model.model import read_model
from tweetsent_core.packs.folder import read_pack, read_writing
from tweetsent_core.packs.tables import Tables
from tweetsent_core.text import chain
from tweetsent_core.text.detection import Detector
from tweetsent_core.text.negation import Stop, negated, stops
from tweetsent_core.text.tokens import Kind, Tokenizer
from tweetsent_plugins.features.filters import negation_depths
from tweetsent_plugins.features.tokens import JoinedNegation

CODES = ["ar", "fr", "it", "ja", "th", "tr", "zh"]


def words(batch, marked=None):
    return " ".join(word.text for at, word in enumerate(batch.words(0)) if marked is None or marked[at])


def scored(analyzer, post):
    """Each sentiment word as it was typed, after the sign of its score."""
    batch = analyzer([post])
    spans, at = batch.spans, batch.scored.positions
    found = zip(spans[at, 0], spans[batch.phrase_ends(at) - 1, 1], batch.scored.values, strict=True)
    return " ".join(f"{'+' if value > 0 else '-'}{post[start:end]}" for start, end, value in found)


@pytest.mark.parametrize(
    ("code", "post", "expected"),
    [
        ("ja", "この映画は最高です", "+最高"),
        ("ja", "昨日はとても楽しかった", "+楽しかった"),
        ("ja", "猫は好きじゃない", "-好き"),
        ("ja", "全然楽しくなかった", "-楽しく"),
        ("ja", "この店はおいしくありません", "-おいしく"),
        ("th", "ดี่", ""),
        ("ja", "話がつまらない", "-つまらない"),
        ("ja", "最高。時間がない", "+最高"),
        ("ja", "好きけどない", "+好き"),
        ("ja", "今日はﾀﾞﾒだ", "-ﾀﾞﾒ"),
        ("ja", "これ神ゲーｗ", "+神ゲーｗ"),
        ("ja", "@ana_b最悪https://example.org/x最高", "-最悪 +最高"),
        ("ja", "#今日は最悪", "-#今日は最悪"),
        ("zh", "我很喜欢这部电影", "+喜欢"),
        ("zh", "服务不好", "-好"),
        ("zh", "太棒了", "+棒"),
        ("zh", "你好，他好像走了", ""),
        ("zh", "不贵、喜欢", "+喜欢"),
        ("th", "ร้านนี้อาหารอร่อยมาก", "+อร่อย"),
        ("th", "ฉันไม่ชอบเลย", "-ชอบ"),
        ("th", "คุณภาพต่ำ", "-ต่ำ"),
        ("th", "สวัสดีครับ", ""),
        ("th", "เขาจน้อย", ""),
        ("th", "#บริการดีมาก", "+#บริการดีมาก"),
        ("tr", "film güzel değil", "-güzel"),
        ("tr", "güzel bir film değildi", "-güzel"),
        ("tr", "değil güzel", "+güzel"),
        ("tr", "güzel, uzun değil", "+güzel"),
        ("tr", "güzel ve harika değil", "+güzel -harika"),
        ("tr", "filmi sevdim", "+sevdim"),
        ("tr", "filmi sevmedim", "-sevmedim"),
        ("tr", "hoşuma gitti", "+hoşuma gitti"),
        ("tr", "hoşuma gitmedi", "-hoşuma gitmedi"),
        ("tr", "İYİ, SIKICI, HARIKA, ışıltılı", "+İYİ -SIKICI +HARIKA +ışıltılı"),
        ("tr", "#Çokİyi", "+#Çokİyi"),
        ("ar", "المكان جمـــيل", "+جمـــيل"),
        ("ar", "رِحْلَة جَمِيلَةٌ", "+جَمِيلَةٌ"),
        ("ar", "رائعه احلي ممل الاسوا", "+رائعه +احلي -ممل -الاسوا"),
        ("ar", "لا احب", "-احب"),
        ("ar", "لا، جميل", "+جميل"),
        ("it", "L’amore dell'anno", "+amore"),
        ("it", "un'altra storia dell'orrore", "-orrore"),
        ("it", "sono d'accordo", "+d'accordo"),
        ("it", "sa toccare l'anima", "+toccare l'anima"),
        ("fr", "j'aime", "+aime"),
        ("fr", "je n'aime pas", "-aime"),
        ("fr", "C'est nul", "-C'est nul"),
    ],
)
def test_the_rules_find_the_terms_where_they_were_typed(reader, code, post, expected):
    assert scored(reader(code), post) == expected


@pytest.mark.parametrize(
    ("code", "post", "expected"),
    [
        ("ja", "新しいカメラ最高xD", "新 しい カメラ 最高 xD"),
        ("ja", "¯\\_(ツ)_/¯好き", "¯\\_(ツ)_/¯ 好き"),
        ("ja", "@田中 https://example.org/wiki/最高", "<mention> <link>"),
        ("fr", "qu'aujourd'hui l' eau 'bon'", "qu' aujourd'hui l' eau ' bon '"),
    ],
)
def test_tokens(reader, code, post, expected):
    assert words(reader(code)([post])) == expected


@pytest.mark.parametrize("code", ["ar", "fr", "ja", "th"])
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(post=st.text("好きないかったﾀﾞ。ดีเไม่ำأحبـًl'’a#@:/😀 ", max_size=24))
def test_spans_are_in_order_and_inside_the_post(reader, code, post):
    batch = reader(code)([post])
    starts, ends = batch.spans[:-1].T
    assert len(starts) == len(batch.words(0))
    assert (starts < ends).all()
    assert (ends <= len(post)).all()
    assert starts.tolist() == sorted(starts)


def test_other_scripts_marks_end_clauses_and_sentences(reader):
    found = stops(reader("ja")(["、 ， ، ؛ 。 ؟ ？ ！"]))[:-1].tolist()
    assert found == [*[Stop.CLAUSE] * 4, Stop.STATEMENT, Stop.QUESTION, Stop.QUESTION, Stop.EXCLAMATION]
    assert not stops(reader("xx")(["。"]))[0]


@pytest.mark.parametrize(
    ("post", "reach", "expected"),
    [("a b c d değil e", 2, "c d"), ("a b c değil", -1, "a b c"), ("a değil", 0, ""), ("değil", 3, "")],
)
def test_features_see_the_scope_before_a_negator(reader, post, reach, expected):
    batch = reader("tr")([post, "başka"])
    assert words(batch, negated(batch, reach)) == words(batch, negation_depths(batch, reach)) == expected
    assert not negated(batch, reach)[batch.ends[0] :].any()


def test_the_papers_strategies_follow_the_negators_side(reader):
    batch = reader("tr", "optah2012")(["güzel değil", "değil güzel"])
    assert batch.scored.totals.tolist() == [-1, 1]
    assert "değil_güzel" in JoinedNegation(min_count=1).fit(batch.select(batch.starts[:1])).names()


@pytest.mark.parametrize(
    ("code", "rows", "post"),
    [
        ("tr", "YIKICI,-3", "çok yıkıcı"),
        ("tr", "İĞRENÇ,-3", "iğrenç"),
        ("tr", "kind,term,value,side\nnegator,sayılmaz,,after", "güzel sayılmaz"),
        ("ar", "كَارِثَة,-3", "كارثه"),
        ("ja", "残念,-3", "とても残念でした"),
        ("th", "ผิดหวัง ที่สุด,-3", "ฉันผิดหวังที่สุดเลย"),
        ("it", "incubo,-3", "l'incubo"),
    ],
)
def test_own_words_are_read_as_the_packs_are(tmp_path, code, rows, post):
    (file := tmp_path / "own.csv").write_text(rows + "\n", encoding="utf-8")
    assert list(Predictor(code, "rules", [file]).predict([post]).labels) == ["negative"]


def test_explain_points_at_the_typed_word():
    post = "えー、ﾀﾞﾒじゃない。楽しかった"
    found = Predictor("ja", "rules").explain(post).words
    assert [(post[word.start : word.end], word.entry) for word in found] == [
        ("ﾀﾞﾒ", "ダメ"),
        ("楽しかった", "楽しい"),
    ]


def test_a_saved_model_reads_as_it_was_trained(tmp_path):
    posts = [f"{subject}は{said}" for subject in "猫犬本歌山海" for said in ("好きです", "好きじゃない")]
    model = train(posts, ["positive", "negative"] * 6, "ja")
    model.save(file := tmp_path / "ja.tweetsent")
    assert list(read_model(file).predict(["雨は好き", "雨は好きじゃない"]).labels) == ["positive", "negative"]


@pytest.mark.parametrize(("code", "post"), [("ja", "映画は最高"), ("ar", "جمـيل"), ("it", "l'amore")])
def test_tables_stored_with_no_word_on_writing_are_read_as_before(reader, code, post):
    stored = dataclasses.asdict(reader(code).language.tables)
    old = {key: value for key, value in stored.items() if key not in ("scripts", "dotless_i", "elision")}
    analyzer = dataclasses.replace(reader(code), language=Language(Tables.from_json(old)))
    assert words(analyzer([post])) == post


def test_each_packs_posts_are_recognised():
    posts = {
        "明日は雨が降るらしい": "ja",
        "最悪": "ja",
        "thank you 明日は雨が降るらしい": "ja",
        "今天的火车又晚点了": "zh",
        "พรุ่งนี้ฝนจะตก": "th",
        "ذَهَبْتُ إلى السوق أمس": "ar",
        "BUGÜN HAVA ÇOK SICAK": "tr",
        "l'amore dell'anno": "it",
        "c'est l'heure du dîner": "fr",
        "The train is late again": "en",
        "Сегодня хорошая погода": "xx",
        "😀 123": "xx",
    }
    detector = Detector(["en", *CODES])
    assert [detector.codes[place] for place in detector(list(posts))] == list(posts.values())
    assert Detector(["ja"])(["今天的火车又晚点了", "พรุ่งนี้ฝนจะตก"]).tolist() == [1, 1]


def test_caches_stay_bounded_when_every_post_is_one_chunk(reader, monkeypatch):
    monkeypatch.setattr(chain, "MOST_CHARACTERS", 2_000)
    analyzer = dataclasses.replace(reader("ja"))
    for start in range(0x4E00, 0x4E00 + 2_000, 50):
        batch = analyzer([f"{chr(code) * 2}は最高です{chr(code)}" for code in range(start, start + 50)])
        assert len(batch.spans) == len(batch.ids)
        assert len(batch.vocabulary.words) < 700
        assert len(analyzer.chain.traced) < 20


@pytest.mark.parametrize("code", CODES)
def test_the_packs_have_no_fault(packs, code):
    assert pack_faults(packs / code) == []


@pytest.mark.parametrize(("code", "scripts"), [("ja", ["han", "kana"]), ("ar", ["arabic"]), ("tr", [])])
def test_a_pack_with_no_terms_goes_by_its_word_frequencies(tmp_path, code, scripts):
    (tmp_path / "pack.yaml").write_text(f"wordfreq: {code}\n")
    found = read_writing(tmp_path)
    assert (found.scripts, found.dotless_i) == (scripts, code == "tr")


@pytest.mark.parametrize(
    ("code", "file", "rows", "expected"),
    [
        ("ar", "lexicon.tsv", "احب\t-1", "'أحب' is read as the same word as 'احب' (lexicon.tsv:7)"),
        ("tr", "negators.tsv", "-maz\tafter", "a suffix that negates goes in affixes.tsv"),
        ("tr", "negators.tsv", "yok\tlater", "the side 'later' is not one of"),
        ("tr", "affixes.tsv", "-maz\t-mak\tnot", "perhaps the word 'negates'"),
        ("fr", "lexicon.tsv", "".join(f"mot{n}\t1\n" for n in range(60)) + "最高\t3", "text without spaces"),
    ],
)
def test_check_names_the_fault(packs, tmp_path, code, file, rows, expected):
    folder = shutil.copytree(packs / code, tmp_path / code)
    with (folder / file).open("a", encoding="utf-8") as table:
        table.write(rows + "\n")
    (fault,) = pack_faults(folder)
    assert expected in fault.message


def test_check_fails_a_tokenizer_that_cuts_only_at_spaces(packs, reader):
    class Spaces(Tokenizer):
        def prepare(self, language):
            return lambda chunk: [(0, len(chunk), Kind.WORD)]

    analyzer = dataclasses.replace(reader("zh"), tokenizer=Spaces())
    (fault,) = unreachable_terms(Listing(packs / "zh", read_pack(packs / "zh")), analyzer, ())
    assert "set recipe.tokenize.name to tweet" in fault.message

import pytest

from tweetsent_core import load_recipe
from tweetsent_core.errors import UsageError
from tweetsent_core.workflows.normalize import TextNormalizer


@pytest.mark.parametrize(
    ("lang", "typed", "normal", "step"),
    [
        ("en", "ppl", "people", "slang"),
        ("en", "gonna", "going to", "slang"),
        ("en", "w/o", "without", "slang"),
        ("en", "shouldnt", "shouldn't", "slang"),
        ("en", "waitin", "waiting", "rewrites"),
        ("en", "sk8", "skate", "rewrites"),
        ("en", "towrds", "towards", "vowels"),
        ("es", "ke", "que", "slang"),
        ("es", "x", "por", "slang"),
        ("es", "xq", "porque", "slang"),
        ("es", "100pre", "siempre", "rewrites"),
        ("es", "cansa2", "cansados", "rewrites"),
        ("es", "maskota", "mascota", "rewrites"),
        ("es", "qeso", "queso", "rewrites"),
        ("es", "cancelao", "cancelado", "rewrites"),
        ("es", "socieda", "sociedad", "rewrites"),
        ("es", "orible", "horrible", "rewrites"),
        ("es", "isieron", "hicieron", "rewrites"),
        ("es", "educacion", "educación", "accents"),
        ("es", "salio", "salió", "accents"),
        ("es", "divisiòn", "división", "accents"),
        ("es", "prsonas", "personas", "vowels"),
        ("id", "gk", "tidak", "slang"),
        ("id", "temenmu", "temanmu", "slang"),
        ("id", "ngebuktiin", "membuktikan", "rewrites"),
        ("id", "nyembunyiin", "menyembunyikan", "rewrites"),
        ("id", "dipindahin", "dipindahkan", "rewrites"),
        ("id", "tenggelem", "tenggelam", "rewrites"),
        ("id", "pndidikan", "pendidikan", "vowels"),
        ("id", "pmrnth", "pemerintah", "vowels"),
    ],
)
def test_informal_spellings(piece, lang, typed, normal, step):
    traced = piece(lang, typed)
    assert (traced.normalized, traced.steps[0]) == (normal, step)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "basin wring u.s r&b"),
        ("es", "savia enzima vinculó"),
        ("id", "ajib klar ketahan"),
    ],
)
def test_look_alikes_stay(read, lang, text):
    assert read(lang, text) == text


def test_a_capital_letter_is_not_slang(read):
    assert read("en", "vitamin D n zinc") == "vitamin d and zinc"
    assert read("es", "rayos X x favor") == "rayos x por favor"


def test_a_form_kept_as_typed_is_looked_up_in_full(piece):
    assert [(t.text, t.base) for t in piece("es", "q").tokens] == [("q", "que")]
    expanding = TextNormalizer("es", overrides=["normalize.slang.as_typed=[]"])
    assert expanding.normalize(["creo q no"]) == ["creo que no"]


def test_an_ambiguous_accent_is_left_out_but_the_word_keeps_its_role(read, analyzer_of):
    assert read("es", "llego mas tarde") == "llego mas tarde"
    plain, accented, alone = analyzer_of("es")(["mas bonito", "más bonito", "bonito"]).scored.totals
    assert plain == accented >= alone > 0


def test_a_bad_pattern_of_ambiguous_words_is_refused():
    with pytest.raises(UsageError, match="not a regular expression"):
        load_recipe("rules", "es", ["normalize.accents.ambiguous='('"]).analyzer(["hola"])


@pytest.mark.parametrize(
    ("lang", "typed", "standard"),
    [
        ("en", "stpid", "stupid"),
        ("es", "decepcionao", "decepcionado"),
        ("id", "ngerugiin", "merugikan"),
    ],
)
def test_a_respelt_word_keeps_its_score(analyzer_of, lang, typed, standard):
    first, second = analyzer_of(lang)([typed, standard]).scored.totals
    assert first == second != 0

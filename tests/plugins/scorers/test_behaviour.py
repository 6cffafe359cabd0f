"""Kinds of post that word lists get wrong, each in every language where it applies."""

from functools import cache

import pytest

from tweetsent_core import Predictor

LANGUAGES = ("en", "es", "id")
# The kind, the label expected, and a post in each language or None.
KINDS = [
    ("emoji run", "negative", "platform four 😠😠😠", "otra reunión 😠😠😠", "jadwal baru 😠😠😠"),
    ("emoji glued to a word", "positive", "tickets🥰", "entradas🥰", "tiketnya🥰"),
    ("variation selector", "positive", "my street ♥\ufe0f", "mi calle ♥\ufe0f", "kotaku ♥\ufe0f"),
    ("emoji whose name misleads", "positive", "the station 💘", "la estación 💘", "stasiun ini 💘"),
    ("joined emoji", "negative", "monday 🤦🏻‍♂️", "lunes 🤦🏻‍♂️", "hari senin 🤦🏻‍♂️"),
    ("skin tone", "positive", "the second half 👏🏾", "el segundo tiempo 👏🏾", "babak kedua 👏🏾"),
    (
        "flags carry no sentiment",
        "neutral",
        "kick-off at nine 🇬🇧🇫🇷",
        "partido a las nueve 🇪🇸🇦🇷",
        "siaran pukul 9 🇯🇵🇰🇷",
    ),
    (
        "no emoticon inside words",
        "neutral",
        "agenda:Paris at 10:30",
        "destino:Perú a las 10:30",
        "tujuan:Depok pukul 10:30",
    ),
    (
        "no emoticon inside links",
        "neutral",
        "map at http://example.com/x:)y",
        "mapa en http://example.com/x:)y",
        "peta di http://example.com/x:)y",
    ),
    ("emoticon", "negative", "rain on sunday :-(", "lluvia el domingo :-(", "besok senin :-("),
    ("hashtag", "positive", "row twelve #wonderful", "fila doce #maravilloso", "baris depan #mantap"),
    (
        "camel-case hashtag",
        "negative",
        "gate two #TerribleService",
        "puerta dos #PésimoServicio",
        "loket dua #SangatKecewa",
    ),
    ("many exclamation marks", "positive", "brilliant!!!!!!!!", "¡¡¡¡estupendo!!!!!!", "keren!!!!!!!!"),
    ("curly apostrophe", "negative", "the bed isn’t comfortable", None, None),
    ("apostrophe turned into a space", "negative", "we didn t enjoy the tour", None, None),
    ("missing apostrophe", "negative", "the staff werent friendly", None, None),
    (
        "negated bad word",
        "not negative",
        "no problems at the desk",
        "sin problemas en la aduana",
        "tidak ada masalah di bandara",
    ),
    ("capitalised negator", "negative", "NEVER reliable", "NO es bueno", "BUKAN film bagus"),
    ("slang negator", "negative", "this aint good", "nunk es bueno", "kamarnya gak nyaman"),
    ("weak negator", "negative", "hardly impressive", "poco amable", "sambalnya kurang enak"),
    (
        "negation ends with the sentence",
        "positive",
        "Queue? There was not. Great show.",
        "¿Fila? No. Excelente concierto.",
        "Antre? Tidak. Bagus acaranya.",
    ),
    (
        "plain praise",
        "positive",
        "the driver was very friendly",
        "el conductor fue muy amable",
        "sopirnya sangat ramah",
    ),
    (
        "negation",
        "negative",
        "the driver was not friendly",
        "el conductor no fue amable",
        "sopirnya tidak ramah",
    ),
    (
        "negation of an inflected verb",
        "negative",
        "she never liked the menu",
        "no nos gustaron los postres",
        "kami tidak menyukainya",
    ),
    (
        "false negation",
        "positive",
        "not just pretty but delicious",
        "no solo bonito, también delicioso",
        "bukan hanya bersih, juga nyaman",
    ),
    (
        "contrast",
        "negative",
        "good view but the food was disgusting",
        "buena vista pero la comida es horrible",
        "murah tapi rasanya mengecewakan",
    ),
    (
        "idiom",
        "negative",
        "that phone cost an arm and a leg",
        "me tomaron el pelo",
        "penjualnya besar kepala",
    ),
    (
        "complaint with no sentiment word",
        "negative",
        "the lift is not working",
        "la tarjeta no sirve",
        "kartunya tidak berfungsi",
    ),
    (
        "politeness word",
        "negative",
        "please fix this horrible app",
        "por favor arreglen esta horrible página",
        "tolong perbaiki aplikasi jelek ini",
    ),
    ("inflection", "negative", "they keep scamming us", "nos engañaban", "mereka menipuku"),
    ("accents kept", "negative", None, "¡Qué decepción de película!", None),
    ("accents missing", "negative", None, "que decepcion de pelicula", None),
    ("stretched word", "positive", "amaaaaziiing", "hermooosooo", "kereeeennn"),
    ("stretched word keeps its double letter", "negative", "terrrriiiible", "horrrriiiible", "mengganggguuu"),
    ("stretched word and slang", "positive", "luvvvv it", "wapaaaa", "mantullll bgtttt"),
    (
        "affixes",
        "negative",
        "the scammer's number",
        "unos ladronzuelos mentirosos",
        "kebohongannya terbongkar",
    ),
    ("informal affixes", "negative", "they keep cheatin", "estoy decepcionao", "ngerugiin pelanggan"),
    ("clitic and reduplication", "positive", None, None, "kuenya enak2"),
    ("digits for sounds", "negative", "h8 this queue", "estamos decepciona2", None),
    (
        "place names",
        "neutral",
        "a train from Reading to Bath",
        "un autobús de León a Mérida",
        "bus dari Malang ke Serang",
    ),
    (
        "names",
        "neutral",
        "Meeting Tarvolo in Leeds on Friday",
        "Reunión con Tarvolo el viernes",
        "Rapat dengan Tarvolo hari Jumat",
    ),
    (
        "handles carry no sentiment",
        "neutral",
        "@awful_hate doors open at six",
        "@odio_horrible abre a las seis",
        "@benci_jelek buka jam enam",
    ),
    ("HTML entities", "positive", "fish &amp; chips &lt;3", "pan &amp; café &lt;3", "kopi &amp; roti &lt;3"),
    ("styled letters", "positive", "𝓰𝓻𝓮𝓪𝓽 coffee", "café ｅｘｃｅｌｅｎｔｅ", "kopinya 𝐞𝐧𝐚𝐤"),
    ("zero as a negator", "negative", "zero empathy at the desk", "un guía cero amable", None),
    ("lost apostrophe that spells another word", "neutral", "ill ring you at five", None, None),
    ("that word in its own sense", "negative", "my son is ill", None, None),
    ("English mixed in", "negative", None, None, "pelayanannya really bad, so disappointed"),
]
CASES = [
    pytest.param(lang, post, expected, id=f"{kind}-{lang}")
    for kind, expected, *posts in KINDS
    for lang, post in zip(LANGUAGES, posts, strict=True)
    if post
]


@cache
def rules(lang):
    return Predictor(lang, "rules")


@pytest.mark.parametrize(("lang", "post", "expected"), CASES)
def test_the_rules_read_it_rightly(lang, post, expected):
    allowed = ("neutral", "positive") if expected == "not negative" else (expected,)
    assert rules(lang).predict([post]).labels[0] in allowed

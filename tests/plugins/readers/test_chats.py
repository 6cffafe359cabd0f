import pytest


@pytest.mark.parametrize(
    "start",
    [
        "13/06/2024, 19:50 - ", "6/13/24, 7:50\u202fPM - ", "13/06/24 19.50 - ", "13.06.24, 19:50 - ",
        "13/6/24, 7:50\xa0p.\xa0m. - ", "[13/06/2024, 19:50:00] ", "\u200e[6/13/24, 7:50:00\u202fPM] ",
        "[13/06/24 19.50.00] ", "[19:50, 13/06/2024] ", "2024-06-13, 7:50 p.m. - ",
    ],
)  # fmt: skip
def test_layouts(read, caplog, start):
    messages = [
        "Ana created this group", "Ana: one: two\r\n\r\nthree, four", 'Ana changed the subject to "a: b"',
        "Bo: <Media omitted>", "Bo: \u200eimage omitted", "Bo: This message was deleted",
        "+62 812:\xa0ok \n ",
    ]  # fmt: skip
    batch = read("chat.txt", "".join(f"{start}{message}\r\n" for message in messages))
    assert batch.texts == ["one: two\n\nthree, four", "ok"]
    assert batch.column("author") == ["Ana", "+62 812"]
    assert batch.times() == ["2024-06-13T19:50:00"] * 2
    assert "5 notice(s)" in caplog.text


def test_dated_lines_with_no_authors_are_all_posts(read):
    lines = ["13/06/2024 19:50 - late again", "14/06/2024 19:50 - on time"]
    assert read("a.txt", "\n".join(lines)).texts == lines


def chat(read, start, messages):
    """^ is the direction mark. A message that starts with it has it before its time."""
    lines = [f"{'^' * each.startswith('^')}{start}{each.removeprefix('^')}\n" for each in messages]
    batch = read("chat.txt", "".join(lines).replace("^", "\u200e"))
    return list(zip(batch.column("author"), batch.texts, strict=True))


ANDROID, IPHONE = "13/06/2024, 19:50 - ", "[13/06/2024, 19:50:00] "


@pytest.mark.parametrize(
    "name",
    ['Ana "la jefa"', "“Bo”", "Bo 6'2\"", 'Bo "open', "Ana :)", "Shift 9:30", '"Work: Ana"', "Work: Ana"],
)
def test_names(read, name):
    texts = ['she said "no": rude', "fine", "Note: late"]
    notices = [
        f"{name}: <Media omitted>",
        'Cy changed the name from "a: b" to "c: d"',
        "Cy creó el grupo “a: b”.",
    ]
    assert chat(read, ANDROID, [*(f"{name}: {t}" for t in texts), *notices]) == [(name, t) for t in texts]


@pytest.mark.parametrize(
    ("start", "message", "words"),
    [
        *((ANDROID, f"Bo: {notice}", "") for notice in [
            "Missed voice call", "Videollamada perdida", "Panggilan suara tak terjawab", "null", "",
            "<Multimedia omitido>", "<Media tidak disertakan>", "<Video note omitted>",
            "Pesan ini telah dihapus", "live location shared",
            "Happy Joy.vcf (file attached)", "Bad debts.pdf (archivo adjunto)\nBad debts.pdf",
            "^PTT-20240613-WA0001.opus (arquivo anexado)", "lokasi: https://maps.google.com/?q=-6.2,106.8",
        ]),
        (ANDROID, "Bo: IMG-20240613-WA0001.jpg (file terlampir)\nrusak\nlagi", "rusak\nlagi"),
        (ANDROID, "Bo: <Media omitted>\nbroken <This message was edited>", "broken"),
        (ANDROID, "Bo: fatal <Se editó este mensaje.>", "fatal"),
        (ANDROID, "Bo: POLL:\nStay here?\nOPTION: Great (2 votes)\nOPTION: Awful (1 vote)\n", "Stay here?"),
        (IPHONE, "Bo: ^Missed voice call, ^Tap to call back", ""),
        (IPHONE, "Bo: ^Llamada, ^3 min", ""),
        (IPHONE, "Bo: ^Location: https://maps.google.com/?q=1.5,2.5", ""),
        (IPHONE, "^Bo: ^Contact card omitted", ""),
        (IPHONE, "^Bo: Bad debts.pdf • ^3 pages ^document omitted", ""),
        (IPHONE, "^Bo: ^<adjunto: 00000012-PHOTO-2024-06-13.jpg>", ""),
        (IPHONE, "^Bo: it came broken ^<attached: 00000012-PHOTO-2024-06-13.jpg>", "it came broken"),
        (IPHONE, "^Bo: so\n^bad ^Bild weggelassen ^<Diese Nachricht wurde bearbeitet>", "so\n\u200ebad"),
        (IPHONE, "Bo: jelek ^<Pesan ini diedit>", "jelek"),
        (IPHONE, "^Bo: ^[Forwarded] awful", "awful"),
        (IPHONE, "Bo: ^ENCUESTA:\n¿Vamos?\n^OPCIÓN: Sí (2 votos)\n^OPCIÓN: No (0 votos)", "¿Vamos?"),
    ],
)  # fmt: skip
def test_only_a_persons_words_are_left(read, start, message, words):
    assert chat(read, start, ["Ana: hi", message]) == [("Ana", "hi"), *[("Bo", words)] * bool(words)]


@pytest.mark.parametrize("start", [ANDROID, IPHONE])
def test_words_that_look_like_notices_stay(read, start):
    texts = [
        "<sigh>", "<Terrible service>", "Missed voice call again, useless", "This message was deleted\nwhy?",
        "the bill is wrong (file attached)", "see shop.com (it is awful)", "pasted \u200ewords", "Video call",
        "ORDER:\nlate\nITEM: cake (2 pieces)", "Status: bad", "Status: worse", "Status: worst",
        "\u200e@\u2068Ana\u2069 you are late", "here: https://maps.google.com/?q=1,2 is dirty",
    ]  # fmt: skip
    assert chat(read, start, [f"Bo: {text}" for text in texts]) == [("Bo", text) for text in texts]


def test_a_note_in_a_language_with_no_pack_shows_by_repeating(read):
    assert chat(read, ANDROID, ["Ana: ^oi", *["Bo: <Mídia oculta>"] * 3]) == [("Ana", "\u200eoi")]

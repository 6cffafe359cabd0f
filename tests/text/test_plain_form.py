"""A dressed-up post gets the answer of its plain form, and keeps its own text."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tweetsent_core as ts
from tweetsent_core.authoring.check import pack_faults
from tweetsent_core.model.explaining import sentiment_marks
from tweetsent_core.reading import read_all
from tweetsent_core.text.chain import plain_with_origins
from tweetsent_core.text.mentions import Target
from tweetsent_core.text.vocabulary import FEWEST_IN_BULK, Splitter

PLAIN = [
    ("ɴᴏᴛ ᴡᴏʀᴛʜ ɪᴛ, ᴀᴡғᴜʟ ǫᴜᴀʟɪᴛʏ", "not worth it, awful quality"),
    ("𝐦𝐮𝐲 𝓶𝓪𝓵𝓸 𝕖𝕤𝕥𝕖 𝔥𝔬𝔱𝔢𝔩", "muy malo este hotel"),
    ("ⓚⓔⓡⓔⓝ 🄱🄰🄽🄶🄴🅃 🅢🅘🅗", "keren banget sih"),
    ("ｓｏ ｂａｄ ᵃⁿᵈ ˢˡᵒʷ", "so bad and slow"),
    ("q̲u̲é̲ ̲a̲s̲c̲o̲", "qué asco"),
    ("p̶a̶r̶a̶h̶ b̸a̸n̸g̸e̸t̸", "parah banget"),
    ("l͟o͟v͟e͟l͟y͟ day", "lovely day"),
    ("dis\u200bgust\u200bing fo\u200dod, no\u2060t go\ufeffod", "disgusting food, not good"),
    ("b\u200ba\u200bg\u200bu\u200bs sekali", "bagus sekali"),
    ("really\u200bawful service", "really awful service"),
    ("qué decep\u200bción tan gran\xadde", "qué decepción tan grande"),
    ("what a H O R R I B L E day", "what a HORRIBLE day"),
    ("this is N O T   G O O D!", "this is NOT GOOD!"),
    ("this is n o t g o o d", "this is not good"),
    ("¡P É S I M O! nunca vuelvo", "¡PÉSIMO! nunca vuelvo"),
    ("N O  M E  G U S T A", "NO ME GUSTA"),
    ("hasilnya J.E.L.E.K banget", "hasilnya JELEK banget"),
    ("just A. W. F. U. L. today", "just AWFUL. today"),
    ("p-e-r-f-e-c-t", "perfect"),
    ("I D O N ' T  L I K E it", "I DON'T LIKE it"),
    ("so B A D.", "so BAD."),
    ("M A N T A P  J I W A 👍", "MANTAP JIWA 👍"),
    ("a tеrriblе sсаm", "a terrible scam"),
    ("ΗΟRRΙΒLΕ servicio", "HORRIBLE servicio"),
    ("shipped :tada::tada:", "shipped 🎉🎉"),
    ("again:sob: :thumbsdown::skin-tone-3:", "again😭 👎🏼"),
    (":slightly_smiling_face: :100:", "🙂 💯"),
    ("ok :slight_smile:", "ok 🙂"),
    ("@ana:heart_eyes:", "@ana😍"),
    ("what the f*** is this", "what the fuck is this"),
    ("total bullsh!t, F**K OFF", "total bullshit, FUCK OFF"),
    ("f#$%ing late again", "fucking late again"),
    ("f*king useless a$$holes", "fucking useless assholes"),
    ("una m**rda de app", "una mierda de app"),
    ("esto es una m*****", "esto es una mierda"),
    ("hijos de p***", "hijos de puta"),
    ("anj*ng lama banget", "anjing lama banget"),
    ("dasar t0l0l, b*ngs*t", "dasar tolol, bangsat"),
    ("sinyalnya kayak sh*t", "sinyalnya kayak shit"),
    ("I h*te this", "I hate this"),
    ("**this is sh*t**", "**this is shit"),
    ("What a B A D day", "What a BAD day"),
    ("WHAT A B A D DAY IT WAS", "WHAT A BAD DAY IT WAS"),
    ("ВАD", "BAD"),
    ("this was M A N T A P", "this was MANTAP"),
    ("F L O W now", "FLOW now"),
    ("F*** this airline", "Fuck this airline"),
    ('Good.<br/>Bad.</div><div dir="ltr">So-so.', "Good. Bad. So-so."),
]
HEADER = "On Mon, Jan 5, 2026 at 10:14 AM Zuvira <help@example.com> wrote:"
OWN = [
    (
        "All fixed, great.\r\n\r\nOn 3/4/25 9:12 AM, Ann Lee wrote:\r\n> broken\r\n> awful\r\n",
        "All fixed, great.",
    ),
    (
        "Great.\n\nOn Mon, Mar 3, 2025 at 9:12 AM Acme Support <\nhelp@example.com> wrote:\n\n> Sorry",
        "Great.",
    ),
    ("Still broken. On Mar 3, 2025, at 09:12, Acme wrote: > Good news! > Enjoy", "Still broken."),
    ("Still broken.On Mon, 3 Mar 2025 at 09:12, Bo <bo@example.com> wrote:Good news!", "Still broken."),
    ("On 3 Mar 2025, Bo wrote:\n> Happy?\nNo, awful.\n> Lovely box?\nCrushed.", "No, awful. Crushed."),
    ("Bo Chen <bo@example.com> wrote:\n> Lovely?\n\nIt leaks.", "It leaks."),
    (
        "El lote 12 llegó roto. El lun, 3 mar 2025 a las 9:12, El Faro (<a@example.com>) escribió: ¡Genial!",
        "El lote 12 llegó roto.",
    ),
    ("Mal.\n\nEl 03/03/2025 9:12, Ana escribió:\nTodo perfecto", "Mal."),
    ("Kecewa. Pada Sen, 3 Mar 2025 pukul 09.12 Toko menulis: Selamat!", "Kecewa."),
    ("Useless. From: Acme Sent: Monday 9:12 To: Bo Subject: Great news We love you", "Useless."),
    ("Useless.\n\n*From:* Acme <a@example.com>\n*Sent:* Monday\n*Subject:* Joy\n\nGreat", "Useless."),
    (
        "Useless.\n________________________________\nFrom: Acme\nSent: Monday\nSubject: Hi\n\nGreat",
        "Useless.",
    ),
    ("Buruk. -----Original Message----- From: Acme Great", "Buruk."),
    ("Look at this mess.\n\nBegin forwarded message:\n\nFrom: Acme\nGreat", "Look at this mess."),
    ("From: Bo\nSubject: Hi\n\nAwful.\n\nOn 3 Mar 2025, Al wrote:\n> Great", "From: Bo Subject: Hi Awful."),
    ("Sorted, thanks!\n\n> It is broken\n> and I am furious", "Sorted, thanks!"),
    ("Sorted, thanks!\n\n> It is broken and I am furious", "Sorted, thanks!"),
    ("> We hope you love it!\n\nI don't.", "I don't."),
    ("It broke.\n\nKind regards,\nAnn Lee\nChief Happiness Officer\nSmile every day!", "It broke."),
    ("It broke.\n\nThanks,\nAnn\nCustomer Delight Manager", "It broke. Thanks,"),
    ("It broke.\n\nBest regards\nAnn\n\nP.S. Awful box too.", "It broke. P.S. Awful box too."),
    ("It broke. Best regards, Ann Lee Joy Coach ann@example.com Love life", "It broke."),
    ("It broke.\n--\nAnn\nLive, laugh, love", "It broke."),
    ("Llegó roto.\n\nSaludos cordiales,\nAna de Soto\nGerente de Felicidad", "Llegó roto."),
    ("Rusak.\n\nHormat kami,\nBudi Santoso\nPT Sukses Bahagia", "Rusak."),
    ("Late again. Sent from my Samsung Galaxy smartphone.", "Late again."),
    ("Late again\n\nGet Outlook for iOS<https://example.com/o>", "Late again"),
    ("Telat\nDikirim dari Yahoo Mail di Android", "Telat"),
    ("Tarde.\n\nEnviado desde mi iPhone", "Tarde."),
    (
        "Love it!\n\nThis email is confidential and may be unlawful to copy. We accept no liability.",
        "Love it!",
    ),
    ("¡Genial!\n\nAVISO LEGAL: Este correo puede contener información confidencial. Prohibido.", "¡Genial!"),
    ("Mantap! Email ini bersifat rahasia dan dilarang disebarkan.", "Mantap!"),
    ("Love it!\n\nCheers,\nBo\n\nSent from my iPad\n\nOn 3 Mar 2025, Al wrote:\n> Bad", "Love it!"),
    (f"Terrible.<br><br>{HEADER}<br><br>So happy!", "Terrible."),
    ("<div>Awful.</div><div>Regards,</div><div>Joy</div>", "Awful."),
    ("Bad.<br>On 3 Mar 2025, Bo wrote:<br>&gt; Happy?<br>No.", "Bad. No."),
    ("Bad.\n\nFrom: Acme\nDate: Monday\nTo: Bo\nSubject: Joy\n\nGreat", "Bad."),
    ("Bad.\n\nOn 5 May 2026, Acme Support wrote:\nGreat", "Bad."),
    ("Bad.\n##- Please type your reply above this line -##\n\nSam\nGreat", "Bad."),
    ("Mal.\n\nEn lunes, 5 de enero de 2026, 10:14:22 CET, Ana <a@example.com> escribió:\nGenial", "Mal."),
    ("Bad.\n\n2026-01-05 10:14 GMT+01:00 Bo <bo@example.com>:\nGreat", "Bad."),
    ("Bad.\n\nAm 05.01.2026 um 10:14 schrieb Bo <bo@example.com>:\nGreat", "Bad."),
    ("Due on Monday.\n\nBest,\nJoy\nAcme Ltd", "Due on Monday."),
    ("It broke.\n\nKind regards,\nJoy\nWe love making our customers happy!", "It broke."),
    ("Late.\n\nSent from Yahoo Mail for iPhone", "Late."),
    ("Tarde.\n\nEnviado desde Yahoo Mail para iPhone", "Tarde."),
    ("Late.\n\nSent from my Verizon, Samsung Galaxy smartphone", "Late."),
    ("Order 12.\nThanks,\nAnn\nVERY DISAPPOINTED", "Order 12. Thanks, VERY DISAPPOINTED"),
    ("Order 12.\nRegards,\nAnn\nGREAT SERVICE", "Order 12. GREAT SERVICE"),
    ("Got it.\nThanks,\nAnn\nTerrible, call 555-123-4567", "Got it. Thanks, Terrible, call 555-123-4567"),
    ("Pedido 12.\nSaludos,\nAna\nClienta Decepcionada", "Pedido 12. Clienta Decepcionada"),
    ("Pesanan 12.\nSalam,\nBudi\nSangat Kecewa", "Pesanan 12. Sangat Kecewa"),
    ("Got it.\nRegards,\nAnn\nLovely staff, call 555-123-4567", "Got it. Lovely staff, call 555-123-4567"),
    ("still broken\n\nFrom: Acme\nSent: Monday\nTo: Bo\nSubject: Joy\n\nGreat", "still broken"),
    (f'Way below average\n\n{HEADER}\n"Great" news', "Way below average"),
    (f"See below.\n\n{HEADER}\n> Happy?\nNo.\n> Great?\nAwful.", "See below. No. Awful."),
    ("Close it.\nRegards,\nDisgusted Customer", "Close it. Disgusted Customer"),
    ("Hola.\nSaludos,\nAna\nMi pedido llegó roto", "Hola. Mi pedido llegó roto"),
    ("Here.\nRegards,\nAnn\nAcme Ltd\n\nThe box was lovely, though.", "Here. The box was lovely, though."),
    ("It is late. If you are not the intended recipient, pass it on. Awful.", "It is late. Awful."),
]
UNCHANGED = [
    "plan A B C",
    "y a q hora llega",
    "u r a star",
    "J. R. R. Tolkien",
    "sizes S M L",
    "at 10:30:45, ratio 1:100:1",
    "see https://example.com/a:smile:b",
    "std::string::find",
    ":not_an_emoji:",
    "👨\u200d👩\u200d👧 🇮🇩 1️⃣ ℹ️ 🆗",
    "می\u200cخواهم क्\u200dष",
    "( ͡° ͜ʖ ͡°)",
    "Tiếng Việt rất hay",
    "очень хорошо, iPhonе",
    "5 μm, 2 m², Acme™",
    "a 5* hotel, 2*3",
    "**buy now** and **get a**",
    "your*",
    "*sigh*",
    "j***@example.com",
    "my mp3s on a PS4, Galaxy A10s",
    "gracias a tod@s",
    "wow!great",
    "US$ 5",
    ">be me\n>order pizza\n>it is awful",
    "my day\n>wake up\n>everything is awful",
    "Good room -- awful food -- Never Again",
    "Pros: cheap\n--\nCons\nIt broke in a day",
    "Nice.\n\n---\n\nEdit: It broke.",
    "thanks, John",
    "It works.\n\nThanks,\nJohn",
    "Thanks,\nJohn was rude to me.",
    "Saludos,\nMi pedido llegó roto",
    "On 3 May the manager wrote: no refund. Disgusting.",
    "Awful. On Monday she wrote: sorry. Liars!",
    "My trip From: Lima To: Cusco Date: 3 May was awful",
    "On 3 Mar 2025, Bo wrote:\n> This is awful\n> and late",
    "> only a quote\n> of two lines",
    "---------- Forwarded message ---------\nFrom: Bo <bo@example.com>\nDate: Mon\nSubject: Hi\n\nAwful",
    "Sent from my iPhone",
    "Paket lama. Dikirim dari Jakarta",
    "Ugh. Sent from my phone and it never arrived",
    "They leaked it. My data is confidential and they sold it, disgusting.",
    "Date: 5 Jan 2026\nFrom: Ann <ann@example.com>\nTo: Acme\nSubject: lamp\n\nIt broke.",
    "Subject: It is a lamp, again.\nFrom: Ann <ann@example.com>\nSent: Monday\n\nIt broke.",
    "You have a new message.\nFrom: Ann <ann@example.com>\nDate: 5 May\nSubject: Lamp\n\nIt broke.",
    "Ticket 4412\nFrom: Ann\nSent: Monday\nTo: Acme\nSubject: Refund\nIt broke.",
    "Formulario de contacto\nDe: Ana <ana@example.com>\nAsunto: Queja\nMensaje: Pésimo.",
    "This is about my parcel.\nFrom: Leeds\nTo: York\nSent: 5 January\nIt arrived smashed.",
    "Hi. Your email contains confidential information about another customer. Outrageous.",
    "Es el colmo. Este correo contiene información confidencial mía. Qué vergüenza.",
    "Hello. If you are not the intended recipient, please forward this. Your service is awful.",
    'I ordered it. On 5 January 2026 at 10:15 your agent wrote: "we will refund you". A lie.',
    "I ordered it. On 5 January 2026 at 10:15 Sam wrote: we will refund you. A lie.",
    "I ordered it.\nOn 5 January 2026 your agent wrote:\nWe will refund you\nA lie.",
    "FYI\n\n---- Forwarded message ----\nFrom: Ann <ann@example.com>\nDate: Mon\nSubject: lamp\n\nIt broke.",
    f"See below.\n\n{HEADER}\n> They were rude at the\ndesk\n> It was an awful\nflight\n> Ann",
    f"Hi, see below. {HEADER} > Happy? No, it is terrible. > More? It broke twice.",
    f"Hi,\n\n{HEADER}\nThanks for your order!\n\nThis is useless.",
    "FYI\n\nBegin forwarded message:\n\n> From: Ann\n> It broke.",
    "Waiting time\n> 3 hours, terrible service",
    "Problems:\n> Broken screen\n> Rude staff",
    "Order 12\n-----\nGreat Screen\nLovely Staff",
    "Look. Sent from China a fake iPhone",
    "Thanks to agent S*** for the help",
    "A***** B*** sudah bayar",
    "Mi nombre es P*** M*****",
    "user a***e bought this",
    "dirawat di RS H*****A sejak kemarin",
    "vitamins A D E K",
    "J. O. Y. Smith",
    "S.A.D. lamp arrived",
    "T.O.P has a new song",
    "where x <p and y> 3",
]
MAIL = "Zuvira is sh*t.\n\nOn 3 Mar 2025, Bo wrote:\n> Norvale is wonderful, I love it"


@pytest.fixture(scope="module")
def predictor():
    return ts.Predictor()


@pytest.mark.parametrize(("typed", "plain"), [*PLAIN, *OWN])
def test_a_post_is_read_as_its_plain_form(predictor, typed, plain):
    assert plain_with_origins(typed)[0].split() == plain.split()
    assert predictor.predict(typed) == predictor.predict(plain)


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\u2028"])
def test_a_mail_is_read_alike_with_any_line_end(line_end):
    for typed, plain in OWN:
        assert plain_with_origins(typed.replace("\n", line_end))[0].split() == plain.split()


@pytest.mark.parametrize("post", UNCHANGED)
def test_what_only_looks_dressed_up_stays(post):
    assert plain_with_origins(post)[0] == post


def test_a_large_file_gets_the_same_answers_and_keeps_its_cells(predictor, tmp_path):
    pairs = [*PLAIN, *OWN, *[(" fine ", "fine")] * FEWEST_IN_BULK]
    typed, plain = map(list, zip(*pairs, strict=True))
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(typed)])
    ts.predict_files([tmp_path / "in.csv"], tmp_path / "out.csv", predictor, jobs=1)
    written, expected = read_all([tmp_path / "out.csv"]), predictor.predict(plain)
    assert written.texts == typed
    assert written.table["prediction"].to_pylist() == expected.labels
    assert written.table["prediction_lang"].to_pylist() == expected.languages


def test_explain_and_trace_point_at_what_was_typed():
    why = ts.explain(MAIL, model="rules")
    assert (why.text, [(word.text, word.entry) for word in why.words]) == (MAIL, [("sh*t", "shit")])
    pieces = ts.TextNormalizer("en").trace("ɴɪᴄᴇ :+1:")
    assert [(each.original, each.normalized, each.steps) for each in pieces] == [
        ("ɴɪᴄᴇ", "nice", ("styled letters",)),
        (":+1:", "👍", ("short code",)),
    ]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (
            "Hello, the lid was cracked again. Thanks so much, have a lovely day!",
            "the lid was cracked again.",
        ),
        ("@shop Dear Kelmo team,\nwhere is my lamp?\nThank you, Bo", "@shop Kelmo where is my lamp? Bo"),
        ("Buenas tardes, ¿hacen envíos a Cusco? Mil gracias.", "¿hacen envíos a Cusco?"),
        ("Halo min, paket saya belum sampai. Makasih ya", "paket saya belum sampai."),
    ],
)
def test_a_letters_courtesies_are_set_aside(typed, kept):
    assert plain_with_origins(typed)[0].split() == kept.split()


@pytest.mark.parametrize(
    "typed",
    [
        "Good morning everyone, have a great day!",
        "The parcel came this morning. Thanks so much!",
        "Hello, the lid was cracked again. Thanks for nothing.",
        "Hi, you got me on the next train. Thanks for saving my trip!",
        "Hello, all sorted. Thank you!",
    ],
)
def test_thanks_and_greetings_that_are_the_message_stay(typed):
    assert plain_with_origins(typed)[0] == typed


def test_a_quoted_mail_says_nothing_about_a_target(predictor):
    assert predictor.predict(MAIL, "Zuvira").label == "negative"
    assert predictor.predict(MAIL, "Norvale").label == ""
    assert predictor.named([MAIL], [Target("Norvale"), Target("Zuvira")]) == [[1]]


@pytest.mark.parametrize("typed", ["ᴅᴇʟᴛᴀ", "D E L T A", "Del\u200bta", "Dеlta", "🅳🅴🅻🆃🅰", "D̲e̲l̲t̲a̲", "d*lta"])
def test_a_dressed_name_is_found_and_shown_as_typed(predictor, typed):
    post = f"ᴡᴏᴡ, {typed} is terrible"
    assert predictor.predict(post, "Delta").label == "negative"
    assert predictor.explain(post, "Delta").mentions == [typed]


@pytest.mark.parametrize(("typed", "name"), [("z*vira", "Zuvira"), ("Sh1ne", "Sh1ne")])
def test_a_masked_name_needs_no_dictionary(predictor, typed, name):
    assert predictor.predict(f"this {typed} is terrible", name).label == "negative"


@pytest.mark.parametrize("model", ["rules", None])
def test_a_listed_word_is_read_as_it_is_listed(tmp_path, model):
    (words := tmp_path / "words.tsv").write_text("c0vid\t-4\nsh*t\t4\n")
    own, posts = ts.Predictor(model=model, word_files=[words]), ["this is c0vid", "this is ꜱᴏ sh*t"]
    assert own.predict(posts).labels == ["negative", "positive"]
    assert [(word.text, word.entry) for word in own.explain("C0VID and covid").words] == [("C0VID", "c0vid")]


PARTS = [part for pair in (*PLAIN, *OWN) for part in pair[0].split(" ")] + [*"\n*>ab", "\u200b", "\u0332"]


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=14).map(" ".join), min_size=1, max_size=4))
def test_tokens_and_marks_stay_in_step_with_the_typed_text(predictor, posts):
    assert Splitter()(posts).plain_at(range(len(posts))) == [plain_with_origins(post)[0] for post in posts]
    batch = predictor.model_for("en").analyzer(posts)
    assert batch.texts == posts and len(batch.spans) == len(batch.ids)
    for row, marks in enumerate(sentiment_marks(batch)):
        assert {start for start, _, _ in marks} <= set(batch.spans[batch.post == row, 0].tolist())


def test_pack_check_knows_the_tables(tmp_path):
    (pack := tmp_path / "pt").mkdir()
    (pack / "pack.yaml").write_text("name: Test")
    (pack / "mail.tsv").write_text("escreveu\twrote\nem\tupon\n")
    (pack / "swearing.tsv").write_text("merda\nmerda\n")
    assert [(fault.file.name, fault.line) for fault in pack_faults(pack)] == [
        ("mail.tsv", 2),
        ("swearing.tsv", 2),
    ]


@pytest.mark.parametrize("sentence", ["The bus leaves at five.", "el tren sale a las cinco", "bagus"])
def test_a_pasted_sentence_counts_once(sentence):
    pasted = " ".join([sentence] * 300)
    assert plain_with_origins(pasted)[0] == sentence
    once, *often = ts.predict([sentence, *[pasted] * FEWEST_IN_BULK]).probabilities.tolist()
    assert often == [once] * FEWEST_IN_BULK


def test_what_follows_a_pasted_sentence_still_counts():
    plain, _ = plain_with_origins("The bus leaves at five. " * 50 + "What an awful service.")
    assert plain == "The bus leaves at five. What an awful service."


@pytest.mark.parametrize("recipe", ["linear", "ntnu2016"])
def test_a_recipe_learns_the_same_from_dressed_posts(recipe, sample_of):
    texts, labels = sample_of("en").texts[:90], sample_of("en").labels[:90]
    quote = (
        "\n\nOn Mon, Jan 5, 2026 at 10:14 AM Zuvira <help@example.com> wrote:\n> We are delighted to help!"
    )
    dressed = [text + quote * (row % 3 == 0) for row, text in enumerate(texts)]
    plain, other = (ts.train(posts, labels, "en", recipe).predict(posts) for posts in (texts, dressed))
    assert other.probabilities.tolist() == plain.probabilities.tolist()

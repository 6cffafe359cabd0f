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

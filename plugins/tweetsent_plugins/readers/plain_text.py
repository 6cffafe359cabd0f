"""Plain text: a post on each line, or a WhatsApp chat."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import pyarrow as pa

from tweetsent.plugin import BadRow, Block, Reader, Record, Source, printable
from tweetsent_plugins.readers.grid import grid_blocks, text_schema

_DATE = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?"
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:[^\W\d]|[.\s]){0,16}?"
_STAMP = rf"{_DATE},?\s{_CLOCK}|{_CLOCK},\s{_DATE}"
# An iPhone brackets the time, and Android puts a dash after it.
MESSAGE_START = re.compile(rf"[\u200e\u200f\ufeff]*(?:\[({_STAMP})\]|({_STAMP})\s[-\u2013])\s")
# A colon between quotes ends no name: a notice may quote a group's title.
_AUTHOR = re.compile(r'((?>(?<!\w)["“„«][^"“”»\n]{0,150}["“”»](?!\w)|.){1,100}?):(?:\s|$)')
_BRACKETED = re.compile(r"\u200e?<([^<>\n]{1,300})>$", re.MULTILINE)
_FILE = re.compile(r"\A\u200e?(.{1,255})\.\w{2,5} \(([^()\n]+)\)(?:\n\1(?:\.\w{2,5})?)?$", re.MULTILINE)
_POLL = re.compile(r"\u200e?([\w ]{1,20}):\n((?s:.)+?)\n\u200e?\w+: .* \(\d+ \w+\)(?s:.*)")
_LOCATION = re.compile(r"\A\w+: https://maps\.google\.com/\?q=[-\d.,]+$", re.MULTILINE)
# An iPhone puts a direction mark before its own words, and before the time of a message with an attachment.
_MARKED_START = re.compile(r"\A\u200e(?:\[\w+\] |(?![@\u2068]).*)")
_DOCUMENT = r"(?:\A.+\.(?:pdf|docx?|xlsx?|pptx?|zip) )?(?:• \u200e\d+ \w+ )?"
_MARKED_END = re.compile(rf"{_DOCUMENT}\u200e(?![\[@\u2068])[^\n\u200e]*(?:\u200e<[^<>\n]*>)?\Z")
FEWEST_REPEATS = 3


class LineReader(Reader):
    """Plain text with one post a line."""

    def schema(self, source: Source) -> pa.Schema:
        return text_schema(source, ["text"] if source.head else [])

    def blocks(self, source: Source, schema: pa.Schema, size: int) -> Iterator[Block | BadRow]:
        with source.open_text() as file:
            rows = ((number, [line.rstrip("\r\n")]) for number, line in enumerate(file, 1) if line.strip())
            yield from grid_blocks(source, ["text"], rows, size)


class WhatsAppReader(Reader):
    """A WhatsApp chat, exported from Android or an iPhone."""

    _chat: "_Chat | None" = None  # a file is read several times

    def recognises(self, source: Source) -> bool:
        if source.is_binary or not MESSAGE_START.match(source.head.lstrip()):
            return False
        starts = [start for line in source.head.splitlines() if (start := MESSAGE_START.match(line))]
        # A dated list of posts is no chat: it names no authors.
        return 3 * sum(bool(_AUTHOR.match(start.string, start.end())) for start in starts) >= len(starts)

    def schema(self, source: Source) -> pa.Schema:
        return text_schema(source, ["timestamp", "author", "text"])

    def records(self, source: Source) -> Iterator[Record | BadRow]:
        chat = self._chat = self._chat if self._chat and self._chat.source is source else _Chat(source)
        notices = 0
        for line, content in _messages(source):
            if not (start := MESSAGE_START.match(content)):
                yield BadRow(line, "it doesn't start with a date and time, as a chat's message does", content)
                continue
            author, text = chat.split(content[start.end() :])
            if text := chat.own_words(text, start):
                yield Record(line, {"timestamp": start[1] or start[2], "author": author, "text": text})
            else:
                notices += 1
        if notices:
            source.notify(f"{notices:,} notice(s) written by the app are left out.")


class _Chat:
    """Tells people's words from their names and the app's words. Some of that shows only by repeating."""

    def __init__(self, source: Source) -> None:
        self._words, self._bracketed, self._names = (
            cache(source.spellings.lowered),
            Counter[str](),
            set[str](),
        )
        self.source = source
        names, openings = Counter[tuple[str, str]](), defaultdict[str, set[str]](set)
        for _, content in _messages(source):
            author, text = self.split(MESSAGE_START.sub("", content, 1))
            self._bracketed.update(
                each for each in _BRACKETED.findall(text) if " " in each and each[0].isupper()
            )
            if ":" in text and (second := _AUTHOR.match(text)) and not text.startswith("http", second.end()):
                names[author, second[1]] += 1
            else:
                openings[author].add(text.partition(" ")[0])
        for (author, rest), count in names.items():
            # "Work: Ana" is one name if it keeps coming, and "Work" alone says nothing but "Ana left".
            if count >= FEWEST_REPEATS and openings[author] <= {rest.partition(" ")[0]}:
                self._names.add(f"{author}: {rest}")
                source.notify(f"'{printable(author)}: {printable(rest)}' is taken for one contact's name.")

    def split(self, message: str) -> tuple[str, str]:
        """The author and the rest. Both are empty for a notice that has no author."""
        name = _AUTHOR.match(message)
        if name and self._names and (more := _AUTHOR.match(message, name.end())):
            name = more if message[: more.end(1)] in self._names else name
        return (message[: name.end(1)], message[name.end() :]) if name else ("", "")

    def own_words(self, text: str, start: re.Match[str]) -> str:
        """A caption and a poll's question are a person's words."""
        if (poll := _POLL.fullmatch(text)) and poll[1].lower() in self._words("chat_poll"):
            return poll[2]
        _, mark, end = text.rpartition("\u200e")
        if start[1] and (start[0][0] == "\u200e" or (mark and end.lower() in self._words("chat_notice"))):
            text = _MARKED_END.sub("", text)
        if ">" in text or ")" in text or "?q=" in text:
            text = _BRACKETED.sub(self._unless_mark, _FILE.sub(self._unless_mark, _LOCATION.sub("", text)))
        text = (_MARKED_START.sub("", text) if start[1] else text).strip()
        said = text.lower().strip(".\u200e")
        return "" if said in self._words("deleted_message") or said in self._words("chat_notice") else text

    def _unless_mark(self, found: re.Match[str]) -> str:
        """Drops the app's note in brackets. A mark, a photo's name or repeating shows it in any language."""
        note = found[found.re.groups]
        is_known = any(word in note.lower() for word in self._words("chat_mark"))
        is_apps = re.match(r"\u200e|[A-Z]{3}-\d{8}-WA", found[0]) or self._bracketed[note] >= FEWEST_REPEATS
        return "" if is_known or is_apps else found[0]


def _messages(source: Source) -> Iterator[tuple[int, str]]:
    """A line with no time continues the message above it."""
    first, lines = 0, list[str]()
    with source.open_text() as file:
        for number, line in enumerate(file, 1):
            if lines and MESSAGE_START.match(line):
                yield first, "\n".join(lines).rstrip()
                lines = []
            if lines or line.strip():
                first = first if lines else number
                lines.append(line.rstrip("\r\n"))
    if lines:
        yield first, "\n".join(lines).rstrip()

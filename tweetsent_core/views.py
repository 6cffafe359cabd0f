"""How results show themselves: one line at a prompt, and tables in a notebook."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from html import escape
from numbers import Number
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
LONGEST_LINE, LONGEST_CELL, MOST_ROWS, MOST_ITEMS = 240, 120, 20, 5
# Inline styles and see-through colours, because a notebook has its own theme and may drop style sheets.
NEGATIVE_MARK = "background: #f0875a55; text-decoration: underline wavy #e0622a"
POSITIVE_MARK = "background: #45c0b055; text-decoration: underline #1a9c8c"
TABLE_STYLE = "margin: .6em 0; color: inherit; white-space: nowrap"
# These classes keep Jupyter from reading the text between two dollar signs as a formula.
OPENING = '<div class="tex2jax_ignore mathjax_ignore" style="overflow: auto; max-height: 60em">'


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    right: Sequence[int] = ()
    """The places of the columns to align on the right."""
    length: int = 0
    """The number of rows in all, where `rows` are only the first."""

    @classmethod
    def of(cls, columns: Mapping[str, Any], length: int = 0) -> "Table":
        """The first rows of some lists or arrays."""
        rows = list(zip(*(columns[name][:MOST_ROWS] for name in columns), strict=True))
        right = [place for place in range(len(columns)) if any(isinstance(r[place], Number) for r in rows)]
        return cls(list(columns), rows, right, length or max(map(len, columns.values()), default=0))

    def html(self, most_rows: int = MOST_ROWS) -> str:
        def row(tag: str, cells: Sequence[object]) -> str:
            sides = ("right" if place in self.right else "left" for place in range(len(cells)))
            written = (
                f'<{tag} style="text-align: {side}; padding: .2em .6em">{escape(_cell(cell))}</{tag}>'
                for side, cell in zip(sides, cells, strict=True)
            )
            return f"<tr>{''.join(written)}</tr>"

        body = "".join(row("td", cells) for cells in self.rows[:most_rows])
        more = max(self.length, len(self.rows)) - len(self.rows[:most_rows])
        table = f'<table style="{TABLE_STYLE}"><thead>{row("th", self.headers)}</thead><tbody>{body}</tbody>'
        return f"{table}</table>" + (f"<p>… and {more:,} more</p>" if more else "") if body else ""


class Passage(NamedTuple):
    text: str
    marks: Sequence[tuple[int, int, float]] = ()
    """The start, end and score of each word to highlight."""

    def html(self) -> str:
        pieces, done = [], 0
        for start, end, score in sorted(self.marks):
            # The words of one hashtag share its span.
            if score and start >= done:
                style = f"color: inherit; {POSITIVE_MARK if score > 0 else NEGATIVE_MARK}"
                word = f'<mark style="{style}" title="{score:+.2f}">{escape(self.text[start:end])}</mark>'
                pieces += [escape(self.text[done:start]), word]
                done = end
        pieces.append(escape(self.text[done:]))
        style = "white-space: pre-wrap; overflow-wrap: anywhere; max-height: 20em; overflow-y: auto"
        return f'<p dir="auto" style="{style}">{"".join(pieces)}</p>'


class Shown:
    """A result with a short `repr` and a notebook view. A dataclass needs `repr=False` to keep them."""

    def _headline(self) -> str:
        raise NotImplementedError

    def _details(self) -> Iterable[Table | Passage]:
        return ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {_one_line(self._headline(), LONGEST_LINE)}>"

    def _repr_html_(self) -> str:
        headline = f"<p><b>{type(self).__name__}</b>: {escape(_one_line(self._headline(), LONGEST_LINE))}</p>"
        return "".join([OPENING, headline, *(part.html() for part in self._details()), "</div>"])


class Listed(list[T]):
    """A list of dataclasses that prints only its first few, and that a notebook shows as a table."""

    def __repr__(self) -> str:
        first = [_one_line(repr(item), LONGEST_LINE) for item in self[:MOST_ITEMS]]
        more = [f"… and {len(self) - MOST_ITEMS:,} more"] if len(self) > MOST_ITEMS else []
        return "[" + ",\n ".join(first + more) + "]"

    def _repr_html_(self) -> str | None:
        if not self:
            return None
        names = [field.name for field in fields(self[0]) if field.repr]  # type: ignore[arg-type]
        rows = [[getattr(item, name) for name in names] for item in self]
        return f"{OPENING}{Table(names, rows).html(len(rows))}</div>"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{n:,} {'of class ' * name[:1].isdigit()}{name}" for name, n in counts.items() if n)


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return f"{value:.2f}" if isinstance(value, float) else _one_line(str(value), LONGEST_CELL)


def _one_line(text: str, longest: int) -> str:
    shown = "".join(each if each.isprintable() or each == "\u200d" else " " for each in text[:longest])
    return shown + "…" * (len(text) > longest)

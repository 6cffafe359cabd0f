"""Turns a column of stars or scores into sentiment labels, where its scale is clear."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from tweetsent_core.errors import InputError
from tweetsent_core.io.options import any_of
from tweetsent_core.labels import LABELS, NEGATIVE, NEUTRAL, POSITIVE, UNLABELLED, LabelParser, label_key
from tweetsent_core.packs.folder import installed_spellings, pack_folder, read_table
from tweetsent_core.packs.tables import PACK_TABLES
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.registry import registry

_NUMBER = r"\d{1,3}(?:\.\d+)?"
_DRAWN = re.compile(r"([★⭐🌟*]*)(\.5)?([☆✩]*)")
# In the roles of the packs' ratings.tsv.
_WRITTEN = re.compile(rf"(?:rates )?(?:star )?({_NUMBER})(?: star)?(?:(?: out of)+ ({_NUMBER})(?: star)?)?")
_RANGE = re.compile(rf"({_NUMBER})(?:-({_NUMBER}))?")
_TOP_IN_A_NAME = re.compile(r"(?:\b[01] ?(?:[-–]|[^\W\d_]{1,6}) ?|/ ?|out of )(5|7|10)\b")
_END_IN_A_NAME = re.compile(r"\b(\d\d?) ?[=:] ?([^\W\d][^,;()\d]*)")  # 1 = very good
# Where neutral and positive start, in tenths of the scale's top.
USUAL_CUT, RECOMMENDATION_CUT = (5, 7), (7, 9)
POSTS_TRIED = 100
# If fewer of the ratings need so long a scale, they may be slips.
STRAY_SHARE = 0.1


class Rating(NamedTuple):
    value: float
    top: float | None
    is_stars: bool


@cache
def _roles() -> dict[str, str]:
    files = (pack_folder(code) / "ratings.tsv" for code in registry().names("language"))
    roles = {word: role for file in files for word, role in read_table(file, PACK_TABLES["ratings"]).items()}
    return roles | dict.fromkeys("★⭐*", "star") | {"/": "out of"}


def _in_roles(text: str) -> str:
    return " ".join(_roles().get(each, each) for each in re.findall(rf"-?{_NUMBER}|[^\W\d_]+|[^\s-]", text))


def rating_of(key: str) -> Rating | None:
    """Reads a `label_key` such as 4.5, 4/5, "4,0 out of 5 stars" or ★★★★☆."""
    key = key[:60].replace("\ufe0f", "").replace(",", ".").replace("1\u20442", ".5")
    if key and (drawn := _DRAWN.fullmatch(key.replace(" ", ""))):
        full, half, empty = len(drawn[1]), bool(drawn[2]), len(drawn[3])
        return Rating(full + half / 2, full + half + empty if empty else None, True)
    found = _WRITTEN.fullmatch(_in_roles(key))
    return found and Rating(float(found[1]), float(found[2]) if found[2] else None, "star" in found[0])


def cut_ratings(
    parser: LabelParser,
    cells: Sequence[str],
    name: str,
    texts: Sequence[str],
    files: Sequence[str] = (),
    option: str = "--labels",
) -> list[float | None]:
    """Tells the parser what each rating means, and returns each cell's. Empty if the cells are no ratings.

    `name` is the column's. Numbers that may as well be codes of classes are left for the parser to refuse.
    """
    keys = {cell: label_key(cell) for cell in set(cells)}
    said = {key for key in keys.values() if not parser.is_missing(key)}
    ratings = {key: rating for key in said if (rating := rating_of(key))}
    if 2 * len(ratings) <= len(said) or any(map(parser.is_class, said - ratings.keys())):
        return []
    given = {key: _given(parser.given, key, rating.value) for key, rating in ratings.items()}
    parser.assume({key: label for key, label in given.items() if label is not None})
    ratings = {key: rating for key, rating in ratings.items() if given[key] != UNLABELLED}
    values = [ratings[keys[cell]].value if keys[cell] in ratings else None for cell in cells]
    own = {rating.value: label for key, rating in ratings.items() if (label := given[key]) is not None}
    if not ratings or not (scale := _Scale(list(ratings.values()), name, own, parser.prefix)).is_rating:
        return []
    if None in given.values():
        scale.check(values, files)
        if texts and scale.is_guessed:
            scale.check_against(texts, values)
        parser.assume({key: scale.classes[rating.value] for key, rating in ratings.items()})
        log.warning("%s To cut them otherwise, give %s.", scale.described(), option)
    return values


def _given(mapping: Mapping[str, int], key: str, value: float) -> int | None:
    """The user's class for a rating, which `4` or `4-5` names however the file writes it."""
    ranges = ((found, label) for written, label in mapping.items() if (found := _RANGE.fullmatch(written)))
    inside = (label for found, label in ranges if float(found[1]) <= value <= float(found[2] or found[1]))
    return mapping.get(key, next(inside, None))


class _Scale:
    def __init__(self, ratings: list[Rating], name: str, own: dict[float, int], prefix: str) -> None:
        self._values, self._own = sorted({rating.value for rating in ratings}), own
        self._title = f"{prefix}The ratings" + f" in '{name[:60]}'" * bool(name)
        low, high, name = self._values[0], self._values[-1], name.lower()
        named = set(map(float, _TOP_IN_A_NAME.findall(f"{name} {_in_roles(name)}")))
        self.stated = {rating.top for rating in ratings if rating.top} or named
        # One cell's "4/10" says nothing of another's bare 4.
        self.is_guessed = not (self.stated == named != set() or all(rating.top for rating in ratings))
        self._is_stars = any(rating.is_stars for rating in ratings) or "star" in _in_roles(name).split()
        is_nps, is_named = (_has_word(name, meaning) for meaning in ("recommendation", "rating"))
        self._is_named = bool(self.stated) or self._is_stars or is_nps or is_named
        self.is_rating = bool(self.stated) or self._is_stars or 9 < high <= 10
        self.is_rating |= 4 < high <= 10 and (self._is_named or (low <= 2 and high <= 5))
        self._top = max(self.stated, default=5 if high <= 5 else 10)
        self._is_nps, self._may_be_nps = is_nps and self._top == 10, is_nps and not self._is_stars
        self._ends = sorted((int(point), words) for point, words in _END_IN_A_NAME.findall(name))
        starts = [tenths * self._top / 10 for tenths in (RECOMMENDATION_CUT if self._is_nps else USUAL_CUT)]
        self.classes = {value: sum(value >= start for start in starts) for value in self._values} | own

    def described(self) -> str:
        kind = "a Net Promoter Score" if self._is_nps else f"out of {self._top:g}"
        cut = self._ranges().replace("=", " ").replace(",", ", ")
        return f"{self._title} are read as {kind}: {cut}."

    def check(self, values: Sequence[float | None], files: Sequence[str]) -> None:
        high, in_order = self._values[-1], [self.classes[value] for value in self._values]
        if len(self.stated) > 1 or high > self._top or self._top < 3:
            tops = " and ".join(f"{top:g}" for top in sorted(self.stated or {self._top}))
            raise InputError(
                f"{self._title} are not all on one scale of 3 points or more: they are read as "
                f"out of {tops}, and the highest is {high:g}. Put them on one."
            )
        if self._values[0] == 0 and self._top < 10 and 0 not in self._own:
            raise InputError(
                f"{self._title} include 0, which may mean no rating, or the worst one (0=negative). "
                "If it means no rating: --labels 0=missing"
            )
        if len(self._ends) > 1:
            said = Predictor().predict([self._ends[0][1], self._ends[-1][1]]).probabilities
            lowest, highest = said[:, POSITIVE] - said[:, NEGATIVE]
            if lowest - highest > 0.5:
                self.classes = {value: POSITIVE - label for value, label in self.classes.items()}
                raise InputError(f"{self._title} start with the best. If so, give --labels {self._ranges()}")
        if in_order != sorted(in_order):
            raise self._doubt("are given a meaning only in part, and not in the usual order")
        if not self.is_guessed:
            return
        shorter = max(5, self._top / 2) if self._top > 5 else 0 if self._is_named else 3
        is_above = [value > shorter for value in values if value is not None]
        if sum(is_above) < STRAY_SHARE * len(is_above):
            raise self._doubt(
                f"are {shorter:g} or less, except {sum(is_above)} of {len(is_above)}, so a stray cell may be "
                f"all that puts them out of {self._top:g}. If so, correct it"
            )
        if not self.stated and (5 < high <= 9 or (self._may_be_nps and high <= 5)):
            raise self._doubt(f"go up to {high:g}, which doesn't show where their scale ends")
        rated = [(file, value) for file, value in zip(files, values, strict=False) if value is not None]
        if high > 5 and (low := {file for file, _ in rated} - {file for file, value in rated if value > 5}):
            raise self._doubt(f"go up to {high:g} in one file, and no higher than 5 in {min(low)}")

    def check_against(self, texts: Sequence[str], values: Sequence[float | None]) -> None:
        """Bare numbers don't say that 1 is the best, or that 5 is of 10. The shipped model can tell."""
        tried = defaultdict[tuple[int, int], list[str]](list)
        for text, value in zip(texts, values, strict=False):
            if value is None or value in self._own:
                continue
            if self.classes[value] != NEUTRAL or value == 5:
                tried[int(value), self.classes[value]].append(text)
        predictor, sides = Predictor(), {NEGATIVE: Counter[int](), POSITIVE: Counter[int]()}
        for (point, label), posts in sorted(tried.items()):
            said = Counter(predictor.predict(posts[:: 1 + len(posts) // POSTS_TRIED]).classes.tolist())
            if label == NEUTRAL:
                if 2 * said[POSITIVE] - said.total() > said.total() ** 0.5 > 3:
                    raise self._doubt("may mix two scales: most posts rated 5 are positive, as if out of 5")
                continue
            sides[label] += said
            agreeing, opposed = said[label], said[POSITIVE - label]
            if point == 0 and opposed >= 5 and 2 * opposed > agreeing:
                raise self._doubt("include 0 for many positive posts, so it may mean no rating (0=missing)")
            if opposed - agreeing > 2 * (opposed + agreeing) ** 0.5:  # two standard errors
                raise self._doubt(
                    f"don't fit the text: posts rated {point} are mostly {LABELS[POSITIVE - label]}. "
                    "The scale may go higher, or start with the best"
                )
        low, high = ((said[POSITIVE], said[POSITIVE] + said[NEGATIVE]) for said in sides.values())
        if not self._is_named and min(low[1], high[1]) >= 15 and high[0] / high[1] - low[0] / low[1] < 0.2:
            raise self._doubt("don't rise with the text's sentiment, so they may be codes of other classes")

    def _doubt(self, cause: str) -> InputError:
        return InputError(
            f"{self._title} {cause}. Say what they mean. Out of {self._top:g}, from worst to best, "
            f"that is: --labels {self._ranges()}"
        )

    def _ranges(self) -> str:
        runs = [(label, list(run)) for label, run in groupby(self._values, self.classes.__getitem__)]
        return ",".join(
            f"{run[0]:g}{f'-{run[-1]:g}' * (len(run) > 1)}={LABELS[label]}" for label, run in runs
        )


def _has_word(name: str, meaning: str) -> bool:
    return bool(re.search(rf"(?<![a-z])(?:{any_of(installed_spellings().lowered(meaning))})", name))

"""Draws an audit from the posts, and later finds its labels among them, with the posts that it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import pyarrow as pa

from tweetsent_core.annotation.audit import (
    DRAW_ONE,
    Audited,
    AuditSheet,
    Origin,
    audit_sheet,
    candidates,
    draw,
    passed_over,
    text_hashes,
)
from tweetsent_core.annotation.label_column import is_post
from tweetsent_core.arrays import Bools, Ints
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.arrays import string_array
from tweetsent_core.labels import UNLABELLED, LabelSet
from tweetsent_core.predictor import Predictor
from tweetsent_core.shares.groups import Condition, Grouping, Values, chosen_rows, read_conditions, values_by
from tweetsent_core.shares.population import Population
from tweetsent_core.text.copies import files_of
from tweetsent_core.text.mentions import Target, name_key, read_targets

MOST_MISSING = 0.1
FEWEST_IN_A_GROUP = 10
OF_ASPECTS = "An audit labels whole posts, not what they say of a theme. Give posts.csv, not aspects.csv."
HIDDEN_TARGET = (
    "These posts' answers are toward a target that the file doesn't name. "
    "Give it with --target or --target-column, both to draw an audit and to use one."
)


def draw_sheet(
    population: Population,
    size: int,
    random_seed: int,
    where: Sequence[Condition],
    by: Sequence[str],
    predictor: Predictor,
) -> pa.Table:
    """Each group gets as many of the `size` posts. With a target, they are posts that name it."""
    if size < 1 or random_seed < 0:
        raise UsageError("--draw must be at least 1, and --seed at least 0.")
    if population.hides_target or population.counted_as:
        raise UsageError(HIDDEN_TARGET if population.hides_target else OF_ASPECTS)
    posts, texts, rows = population.posts, population.posts.texts, chosen_rows(population.posts, where)
    grouping, hashes = Grouping(posts, rows, by, None, population.timezone), text_hashes(texts)
    once = population.once_each(rows, grouping.of_row)
    places = once[np.array([is_post(texts[row]) for row in rows[once].tolist()], bool)]
    if population.target is not None:
        places = places[_name_target(population, rows[places], population.target, predictor)]
    if not (groups := np.unique(grouping.of_row[places]).tolist()):
        raise InputError("There are no posts to draw from.")
    if len(groups) > 1 and size < FEWEST_IN_A_GROUP * len(groups):
        raise UsageError(
            f"--draw {size} is too few to share among {len(groups):,} groups. "
            "Draw more, or leave --by out: one sample of all the posts serves any grouping."
        )
    draws, sizes = [], np.bincount(grouping.of_row[places])
    # The smallest first, so that what a group can't take goes to the others.
    for done, group in enumerate(sorted(groups, key=sizes.__getitem__)):
        is_eligible = np.zeros(len(posts), bool)
        is_eligible[rows[places[grouping.of_row[places] == group]]] = True
        drawn = draw(is_eligible, size // (len(groups) - done), random_seed)
        own = rows[once[grouping.of_row[once] == group]]
        origin = Origin(
            drawn=len(drawn),
            of=int(sizes[group]),
            rows=len(own),
            checksum=int(hashes[own].sum()),
            where=tuple(map(str, where)),
            by=grouping.conditions(group),
            timezone=(population.timezone or "") if by else "",
            target=population.target or "",
        )
        draws.append((origin, drawn))
        size -= len(drawn)
    return audit_sheet(draws, population.ids, texts, population.targets)


@dataclass
class Audit:
    """Each array has a value for every row of the input, which counts at a post's first row."""

    name: str
    labels: Ints
    frames: list[Bools] = field(default_factory=list)
    """For each sample, the posts that could have been drawn. Empty if that is all of them."""
    is_known_random: bool = False
    is_own_sample: bool = False
    """tweetsent didn't draw it, so nothing has kept a model from learning its labels."""
    origins: str = ""
    cautions: list[str] = field(default_factory=list)

    def strata(self, posts: Ints, groups: Ints) -> Ints:
        """Numbers the posts of one group that had the same chance to be drawn."""
        is_covered = np.full(len(posts), not self.frames)
        strata = np.unique(groups, return_inverse=True)[1]
        for frame in self.frames:
            strata = np.unique(2 * strata + frame[posts], return_inverse=True)[1]
            is_covered |= frame[posts]
        if left := int((~is_covered).sum()):
            raise InputError(
                f"{self.name} was drawn from {self.origins}, and says nothing about {left:,} of the "
                f"{len(posts):,} posts that are counted. Count only the posts that it was drawn from, "
                "or draw a second sheet that covers the others, and give --audit for each."
            )
        return strata


def audit_from(
    sheets: Sequence[AuditSheet],
    population: Population,
    mapping: Mapping[str, str] | None,
    label_set: LabelSet,
    predictor: Predictor,
) -> Audit:
    if population.counted_as:
        raise UsageError(OF_ASPECTS)
    names = " and ".join(sheet.name for sheet in sheets)
    audit, post_of_row = Audit(names, np.full(len(population.posts), UNLABELLED)), population.post_of_row
    labelled = {sheet.name: sheet.labelled(mapping, label_set) for sheet in sheets}
    origins = {each.origin: name for name, rows in labelled.items() for each in rows}
    frames = _frames(origins, population, predictor)
    random = np.random.default_rng(0)
    for name, rows in labelled.items():
        found, missing = [], []
        alternatives = candidates(name, rows, population.ids, population.posts.texts)
        for each, both in zip(rows, alternatives, strict=True):
            named, alike = (list(compress(some, frames[each.origin][post_of_row[some]])) for some in both)
            toward = _toward(each, named, population) or _toward(each, alike, population)
            if fitting := toward or named or alike:
                _check_target(name, each, population, population.targets[fitting[0]])
                found.append((each, post_of_row[fitting]))
            else:
                missing.append(each.text)
        # Of several copies that fit a row equally, any will do that no other row needs.
        for each, posts in sorted(found, key=lambda pair: len(pair[1])):
            if len(free := posts[audit.labels[posts] == UNLABELLED]):
                audit.labels[random.choice(free)] = each.label
            elif each.label not in audit.labels[posts]:
                raise InputError(
                    f"{names} gives the post {each.text[:60]!r} two different labels. Leave one."
                )
        if missing:
            fault = (
                f"{len(missing):,} of the {len(rows):,} labelled posts in {name} are not among "
                f"the posts, such as {missing[0][:60]!r}."
            )
            if len(missing) > MOST_MISSING * len(rows):
                raise InputError(f"{fault} An audit must come from the same files. {DRAW_ONE}")
            audit.cautions.append(f"{fault} They are left out.")
    if skipped := passed_over(labelled):
        audit.cautions.append(
            f"{names}: {skipped} posts were passed over with no label. "
            "If they are unlike the rest, so are the shares."
        )
    audit.is_own_sample = not all(each.is_drawn for rows in labelled.values() for each in rows)
    is_in_order = all(each.origin and each.order for rows in labelled.values() for each in rows)
    audit.frames, audit.is_known_random = list(frames.values()), is_in_order and not audit.cautions
    audit.origins = " and ".join(_described(origin) for origin in list(origins)[:3] if origin)
    return audit


def _frames(
    origins: dict[Origin | None, str], population: Population, predictor: Predictor
) -> dict[Origin | None, Bools]:
    """A sample that doesn't say what it was drawn from is taken to be of all the posts, and then checked."""
    posts, frames, columns = population.posts, {}, dict[tuple[str, str], Values]()
    hashes = text_hashes(posts.texts if any(origins) else [])
    files = Values.of(string_array(files_of(posts))).of_row
    as_one = np.zeros_like(files)
    for origin, name in origins.items():
        frames[origin] = np.full(len(posts), origin is None)
        if origin is None:
            continue
        if population.hides_target:
            raise UsageError(HIDDEN_TARGET)
        if _name(origin.target) != _name(population.target or ""):
            raise _other_target(name, origin.target, population.target or "", population)
        try:
            rows = chosen_rows(posts, read_conditions(origin.where))
            for by, _, value in (part.partition("=") for part in origin.by):
                if (key := (by, origin.timezone)) not in columns:
                    columns[key] = values_by(posts, by, origin.timezone or None)
                rows = rows[columns[key].equal_to(value)[rows]]
        except UsageError as error:
            raise InputError(f"{name} was drawn from {_described(origin)}. {error}") from None
        # It may be from all the files together, or from one whose posts another repeats.
        ways = (rows[population.once_each(rows, parts[rows])] for parts in (as_one, files))
        # The posts may have been sorted since. A draw from one period is then whole again in order of time.
        ways = (way for each in ways for way in (each, each[population.times[each].argsort(kind="stable")]))
        own = next((found for each in ways if (found := origin.among(each, hashes)) is not None), None)
        if own is None:
            raise InputError(
                f"{name} was drawn from other posts: from {_described(origin)}, which are not all here as "
                f"they were. Give the files that it was drawn from, or draw another from these. "
                "To leave some posts out, keep their rows, mark them in a column, and use --where."
            )
        if origin.target != (population.target or ""):  # with other aliases, other posts name the target
            own = own[_name_target(population, own, origin.target, predictor)]
        frames[origin][population.post_of_row[own]] = True
    return frames


def _name_target(population: Population, rows: Ints, target: str, predictor: Predictor) -> Bools:
    named = predictor.named([population.posts.texts[row] for row in rows.tolist()], read_targets(target))
    return np.array(list(map(bool, named)), bool)


def _toward(each: Audited, rows: list[int], population: Population) -> list[int]:
    """A post may have a row for each of its targets."""
    return [row for row in rows if each.target and _name(population.targets[row]) == _name(each.target)]


def _check_target(name: str, each: Audited, population: Population, wanted: str) -> None:
    if each.is_drawn and population.hides_target:
        raise UsageError(HIDDEN_TARGET)
    if each.target is not None:
        must_agree = each.is_drawn or bool(wanted)
    elif each.origin:
        must_agree = not each.origin.target
    else:  # An earlier release drew from the monitor's posts without their entities.
        must_agree = each.is_drawn and population.is_target_given
    if must_agree and _name(each.target or "") != _name(wanted):
        raise _other_target(name, each.target or "", wanted, population)


def _other_target(name: str, said: str, wanted: str, population: Population) -> InputError:
    advice = "Give the files and the --target or --target-column that it was drawn with, or draw another."
    if any(population.entities) and not population.is_target_given:
        wanted = "each post's entity"
        advice = "The monitor's answers are toward entities, so draw the audit from its posts.csv."
    said, wanted = (f"sentiment toward {each}" if each else "each post as a whole" for each in (said, wanted))
    return InputError(f"The labels in {name} are of {said}, but the shares would be of {wanted}. {advice}")


def _described(origin: Origin) -> str:
    conditions = " and ".join([*origin.where, *origin.by])
    return f"{origin.of:,} posts{f' with {conditions}' if conditions else ''}"


def _name(target: str) -> str:
    return name_key(Target.of(target).name)

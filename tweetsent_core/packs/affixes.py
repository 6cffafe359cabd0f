"""Applies a pack's affix rules to find the stems that a word might have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

SHORTEST_REST = 3
MOST_RULES = 3
MOST_EDGES = 100_000
Rule = tuple[int, str, str, str, str]
"""Its rank, the prefix and suffix that it takes off, and those that it puts on."""


class Affixes:
    def __init__(self, rules: Sequence[Sequence[str]], shortest_rest: int = SHORTEST_REST) -> None:
        self._shortest_rest = shortest_rest
        # Rules are filed under their suffix's last two letters, or under their first if they have no suffix.
        self._by_last: dict[str, list[Rule]] = defaultdict(list)
        self._by_first: dict[str, list[Rule]] = defaultdict(list)
        self._rules_for = lru_cache(MOST_EDGES)(self._rules_with_edges)
        for rank, (source, target, *_) in enumerate(rules):
            prefix, suffix = source.split("-")
            new_prefix, new_suffix = target.split("-")
            shelf = self._by_last[suffix[-2:]] if suffix else self._by_first[prefix[0]]
            shelf.append((rank, prefix, suffix, new_prefix, new_suffix))
        self._endings = tuple({rule[2] for shelf in self._by_last.values() for rule in shelf})
        self._openings = tuple({rule[1] for shelf in self._by_first.values() for rule in shelf})

    def may_apply(self, word: str) -> bool:
        return word.endswith(self._endings) or word.startswith(self._openings)

    def forms(self, stem: str) -> Iterator[str]:
        """The words that one rule leads to this stem."""
        for shelf in (*self._by_last.values(), *self._by_first.values()):
            for _, prefix, suffix, new_prefix, new_suffix in shelf:
                rest = stem[len(new_prefix) : len(stem) - len(new_suffix)]
                if len(rest) >= self._shortest_rest and new_prefix + rest + new_suffix == stem:
                    yield prefix + rest + suffix

    def stems(self, word: str, most_rules: int = MOST_RULES) -> Iterator[str]:
        """Breadth first, and in the order of the rules."""
        seen, level = {word}, [word]
        for _ in range(most_rules):
            found = []
            for form in level:
                rules = self._rules_for(form[:1] if self._by_first else "", form[-3:])
                for _, prefix, suffix, new_prefix, new_suffix in rules:
                    end = len(form) - len(suffix)
                    if (
                        end - len(prefix) >= self._shortest_rest
                        and form.endswith(suffix)
                        and form.startswith(prefix)
                    ):
                        stem = new_prefix + form[len(prefix) : end] + new_suffix
                        if stem not in seen:
                            seen.add(stem)
                            found.append(stem)
                            yield stem
            if not found:
                return
            level = found

    def _rules_with_edges(self, first: str, tail: str) -> list[Rule]:
        """The rules that may fit a word with this first letter and these last three."""
        shelved = [rule for end in {tail[-1:], tail[-2:]} for rule in self._by_last.get(end, ())]
        by_suffix = [rule for rule in shelved if tail.endswith(rule[2][-3:])]
        return sorted([*by_suffix, *self._by_first.get(first, ())])

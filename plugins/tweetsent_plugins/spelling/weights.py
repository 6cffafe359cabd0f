"""What each signal is worth, in log odds."""

from dataclasses import dataclass


@dataclass
class Weights:
    """The defaults are what tools/learn_spelling.py learns from the built-in packs together."""

    # For leaving the word as it was typed.
    keep: float = 0
    own_frequency: float = 0
    listed: float = 0
    shortness: float = 0
    odd_letters: float = 0
    inflected: float = 0
    scored_form: float = 0
    two_words: float = 0
    strange_neighbours: float = 0

    # For a candidate.
    frequency: float = 0
    frequency_gain: float = 0
    checked: float = 0
    likeness: float = 0
    same_sound: float = 0
    only_accents: float = 0
    lost_accent: float = 0
    second_edit: float = 0
    first_letter: float = 0
    last_letter: float = 0
    swapped: float = 0
    doubled: float = 0
    undoubled: float = 0
    missing: float = 0
    missing_vowel: float = 0
    extra: float = 0
    extra_vowel: float = 0
    extra_near_key: float = 0
    near_key: float = 0
    other_vowel: float = 0
    other_letter: float = 0

"""What each signal is worth, in log odds."""

from dataclasses import dataclass


@dataclass
class Weights:
    """The defaults are what tools/learn_spelling.py learns from the built-in packs together."""

    # For leaving the word as it was typed.
    keep: float = -1.19
    own_frequency: float = 1.13
    listed: float = 3.15
    shortness: float = 3.47
    odd_letters: float = -1.53
    inflected: float = 1.98
    scored_form: float = 0.52
    two_words: float = 1.73
    strange_neighbours: float = 0.64

    # For a candidate.
    frequency: float = 1.3
    frequency_gain: float = 1.64
    checked: float = 0.85
    likeness: float = 0.58
    same_sound: float = 1.93
    only_accents: float = 0.77
    lost_accent: float = -1.26
    second_edit: float = -2.18
    first_letter: float = -1.71
    last_letter: float = -1.86
    swapped: float = 2.31
    doubled: float = -1.96
    undoubled: float = 0.27
    missing: float = 1.6
    missing_vowel: float = 1.28
    extra: float = -1.42
    extra_vowel: float = -0.91
    extra_near_key: float = -0.64
    near_key: float = -0.55
    other_vowel: float = 0.36
    other_letter: float = -2.1

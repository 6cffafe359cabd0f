"""What each signal is worth, in log odds."""

# What tools/learn_spelling.py learns from the built-in packs together.
DEFAULT_WEIGHTS = {
    # For leaving the word as it was typed.
    "keep": -1.19,
    "own_frequency": 1.13,
    "listed": 3.15,
    "shortness": 3.47,
    "odd_letters": -1.53,
    "inflected": 1.98,
    "scored_form": 0.52,
    "two_words": 1.73,
    "strange_neighbours": 0.64,
    # For a candidate.
    "frequency": 1.3,
    "frequency_gain": 1.64,
    "checked": 0.85,
    "likeness": 0.58,
    "same_sound": 1.93,
    "only_accents": 0.77,
    "lost_accent": -1.26,
    "second_edit": -2.18,
    "first_letter": -1.71,
    "last_letter": -1.86,
    "swapped": 2.31,
    "doubled": -1.96,
    "undoubled": 0.27,
    "missing": 1.6,
    "missing_vowel": 1.28,
    "extra": -1.42,
    "extra_vowel": -0.91,
    "extra_near_key": -0.64,
    "near_key": -0.55,
    "other_vowel": 0.36,
    "other_letter": -2.1,
}

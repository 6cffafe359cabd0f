PLUGINS = [
    ("normalizer", "swaps", "swaps:Swaps"),
    ("normalizer", "spelling", "corrector:SpellingCorrector"),
    ("ranker", "kernel", "kernel:KernelRanker"),
    ("ranker", "edit_distance", "simple_rankers:EditDistanceRanker"),
    ("ranker", "frequency", "simple_rankers:FrequencyRanker"),
]

"""The monitor's plugins. Loading a recipe imports them, so they import scipy only when they run."""

PLUGINS = [
    ("weighting", "llr", "weightings:LogLikelihoodRatio"),
    ("weighting", "damped_llr", "weightings:DampedLogLikelihoodRatio"),
    ("weighting", "idf", "weightings:InverseFrequency"),
    ("clusterer", "agglomerative", "agglomerative:AverageLinkage"),
    ("clusterer", "related_words", "related_words:RelatedWords"),
    ("themes", "word_groups", "themes:WordGroups"),
    ("priority", "any_negative", "priorities:AnyNegative"),
    ("priority", "urgency", "priorities:Urgency"),
]

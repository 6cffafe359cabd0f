PLUGINS = [
    ("targeter", "weighed", "weighed:Weighed"),
    ("targeter", "clause", "rewriting:Clause"),
    ("targeter", "marks", "rewriting:Marks"),
]

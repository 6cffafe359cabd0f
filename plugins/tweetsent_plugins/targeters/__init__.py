PLUGINS = [
    ("targeter", "weighed", "weighed:Weighed"),
    ("targeter", "clause", "rewriting:Clause"),
    ("targeter", "marks", "rewriting:Marks"),
    ("targeter", "brackets", "rewriting:Brackets"),
]

PLUGINS = [
    ("chooser", "random", "choosers:AtRandom"),
    ("chooser", "margin", "choosers:Margin"),
    ("chooser", "doubt", "choosers:ByDoubt"),
]

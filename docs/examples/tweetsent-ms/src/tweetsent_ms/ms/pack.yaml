name: "Malay"
# The tables here go on top of this pack's tables, settings and model.
extends: "id"
wordfreq: "ms"

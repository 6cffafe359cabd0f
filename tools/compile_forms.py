"""Writes resources/compiled: the tables of forms for each shipped model, and for its pack's rules.

    python tools/compile_forms.py

Run it after a change to a built-in pack or its model, or to the code that cuts and normalises words.
The forms are those of the words that the model has weights for, since wordfreq's lists may not ship.
"""

from collections.abc import Iterator

from tweetsent_core.io.compiled import Arrays, Compiled
from tweetsent_core.model_choice import RULES, shipped_model
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL
from tweetsent_core.recipe import load_recipe
from tweetsent_core.text.forms import SHIPPED_FORMS


def tables() -> Iterator[tuple[Compiled, Arrays]]:
    for lang in sorted(file.parent.name for file in RESOURCES.glob(f"*/{SHIPPED_MODEL}")):
        model = shipped_model(lang)
        for coder in model.analyzer.coder, load_recipe(RULES, lang).analyzer.coder:
            if coder.forms_file is None:
                raise SystemExit(f"A step for '{lang}' is not declared with compiles=True.")
            yield coder.forms_file, coder.compile(vars(model.features["words"])["terms_"])


def main() -> None:
    made = list(tables())
    for old in SHIPPED_FORMS.glob("*.npy"):
        old.unlink()
    for file, arrays in made:
        file.write(arrays, SHIPPED_FORMS)


if __name__ == "__main__":
    main()

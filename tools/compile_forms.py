"""Writes resources/compiled: each shipped model's table of forms.

    python tools/compile_forms.py

Run it after a change to a shipped model, or to the code that cuts and normalises words. The forms are those
of the words that the model has weights for, since wordfreq's lists may not ship.
"""

from tweetsent_core.model_choice import shipped_model
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL
from tweetsent_core.text.forms import SHIPPED_FORMS


def main() -> None:
    SHIPPED_FORMS.mkdir(exist_ok=True)
    for file in sorted(RESOURCES.glob(f"*/{SHIPPED_MODEL}")):
        model = shipped_model(file.parent.name)
        coder, words = model.analyzer.coder, vars(model.features["words"])["terms_"]
        if coder.forms_file is None:
            raise SystemExit(f"A step of {file} can't be compiled.")
        coder.forms_file.write(coder.compile(words), SHIPPED_FORMS, most_files=1)


if __name__ == "__main__":
    main()

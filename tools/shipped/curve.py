"""python -m tools.shipped.curve DATA OUT.svg plots the fast models' accuracy against their model labels."""

from pathlib import Path

import numpy as np
import typer

from tools.shipped import fast
from tools.shipped.calibration import DevPanel
from tools.shipped.sources import LANGUAGES, Sources
from tweetsent_core import evaluate
from tweetsent_core.labels import LABELS

SHARES = (1 / 8, 1 / 2, 1)
COLOURS = {"en": "#2f6fb0", "es": "#c0560f", "id": "#2a8560"}
WIDTH, HEIGHT, MARGIN = 560, 320, 48


def points(sources: Sources, lang: str) -> list[tuple[int, float]]:
    """Each count of model-labelled pool posts, with the mean macro-F1 over the development sets."""
    panel, found = DevPanel.of(sources, lang), []
    ours = [name for name in fast.weights(lang) if fast.is_model_labelled(name)]
    total = sum(len(sources.examples(name)) for name in ours)
    for share in SHARES:
        real, made_up = fast.labelled(sources, lang, share)
        model = fast.fit(lang, [real], made_up, panel)
        sets = [(panel.sets == number).nonzero()[0] for number in np.unique(panel.sets)]
        scores = [
            evaluate(
                model.predict([panel.texts[row] for row in rows]), LABELS.named(panel.labels[rows])
            ).macro_f1
            for rows in sets
        ]
        found.append((round(share * total), float(np.mean(scores))))
        print(lang, *found[-1])
    return found


def drawing(curves: dict[str, list[tuple[int, float]]]) -> str:
    scores = [score for curve in curves.values() for _, score in curve]
    low, high = 2 * int(min(scores) / 2), 2 * int(max(scores) / 2) + 2

    def place(count: float, score: float) -> tuple[float, float]:
        across, up = np.log2(count / 1_000) / 6, (score - low) / (high - low)
        return round(MARGIN + across * (WIDTH - 2 * MARGIN)), round(
            HEIGHT - MARGIN - up * (HEIGHT - 2 * MARGIN)
        )

    parts = [
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        f'<text x="{MARGIN}" y="24">Macro-F1 on the development sets, by the number of model labels</text>',
    ]
    for score in range(low, high + 1, 2):
        x, y = place(1_000, score)
        parts.append(
            f'<path d="M{x} {y}H{WIDTH - MARGIN}" stroke="#ddd"/><text x="20" y="{y + 4}">{score}</text>'
        )
    for thousands in (1, 2, 4, 8, 16, 32, 64):
        x, y = place(1_000 * thousands, low)
        parts.append(f'<text x="{x}" y="{y + 22}" text-anchor="middle">{thousands},000</text>')
    for lang, curve in curves.items():
        places, colour = [place(*point) for point in curve], COLOURS[lang]
        line = " ".join(f"{x},{y}" for x, y in places)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in places]
        parts.append(f'<text x="{places[-1][0] + 8}" y="{places[-1][1] + 4}" fill="{colour}">{lang}</text>')
    style = f'width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="13"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {style}>'
    return "\n".join([opening, *parts, "</svg>\n"])


def main(data: Path, output: Path) -> None:
    sources = Sources(data)
    output.write_text(drawing({lang: points(sources, lang) for lang in LANGUAGES}), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)

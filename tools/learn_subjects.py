"""Learns which words could head a theme: `python -m tools.learn_subjects` writes the weights."""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from tweetsent_plugins.monitor.themes import LEARNED, listed_words, word_vectors


def main() -> None:
    listed = listed_words()
    vectors, is_subject = word_vectors(list(listed)), np.array(list(listed.values()))
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=1_000)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    right = cross_val_score(model, vectors, is_subject, cv=folds, scoring="balanced_accuracy").mean()
    print(f"{len(listed):,} words; balanced accuracy over ten folds: {right:.1%}")
    model.fit(vectors, is_subject)
    weights = {
        "coef": model.coef_[0].astype(float).round(3).tolist(),
        "intercept": round(float(model.intercept_[0]), 3),
    }
    LEARNED.write_text(json.dumps(weights) + "\n", "utf-8")


if __name__ == "__main__":
    main()

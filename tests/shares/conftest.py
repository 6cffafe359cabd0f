import csv

import pytest

from tweetsent_core import Predictor, estimate_shares_files


@pytest.fixture(scope="session")
def rules():
    return Predictor("en", "rules")


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def run(save, rules, tmp_path):
    return lambda rows, **options: estimate_shares_files(
        [save("posts.csv", rows)], tmp_path / "out.csv", rules, **options
    )


@pytest.fixture(scope="session")
def two_weeks():
    """In the second week, complaints about bags take the place of 60 timetables."""
    usual = ["awful rude crew"] * 40 + ["lovely comfortable seats"] * 60
    weeks = {
        "2024-06-04": usual + ["the timetable for winter"] * 100,
        "2024-06-12": usual + ["the timetable for winter"] * 40 + ["terrible, my suitcase is missing"] * 60,
    }
    return [
        {"text": f"{text} {number}", "date": day, "brand": "Zuvira"}
        for day, texts in weeks.items()
        for number, text in enumerate(texts)
    ]

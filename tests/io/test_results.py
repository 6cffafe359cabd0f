import shutil
from pathlib import Path

import pytest

from tweetsent_core.errors import OutputError
from tweetsent_core.io.results import RECORD, destination, results_folder

STORED = Path(__file__).parents[1] / "stored/format-1"


def run(folder, content, command="monitor", meanwhile=None):
    with results_folder(folder, command=command) as staging:
        assert destination(staging) == folder
        (staging / "posts.csv").write_text(content)
        if meanwhile:
            meanwhile()


def visible(folder):
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*.csv")}


def test_an_untouched_result_is_replaced(tmp_path):
    run(tmp_path, "first")
    run(tmp_path, "second")
    assert visible(tmp_path) == {"posts.csv": "second"}


def test_a_file_that_a_person_wrote_or_changed_is_kept_whole(tmp_path):
    file = tmp_path / "posts.csv"
    file.write_text("mine")
    run(tmp_path, "first")
    file.write_text("edited")
    run(tmp_path, "second")
    run(tmp_path, "third", meanwhile=lambda: file.write_text("saved late"))
    assert visible(tmp_path) == {
        "posts.csv": "third",
        "kept/posts-1.csv": "mine",
        "kept/posts-2.csv": "edited",
        "kept/posts-3.csv": "saved late",
    }


def test_a_second_run_at_the_same_time_is_refused(tmp_path):
    def another():
        for _ in range(2):
            with pytest.raises(OutputError, match="Another run"):
                run(tmp_path, "second")

    run(tmp_path, "first", meanwhile=another)
    assert visible(tmp_path) == {"posts.csv": "first"}


def test_another_commands_folder_is_refused(tmp_path):
    run(tmp_path, "first")
    with pytest.raises(OutputError, match="results of monitor"):
        run(tmp_path, "second", "bootstrap")


@pytest.mark.parametrize(("owner", "other"), [("bootstrap", "monitor"), ("monitor", "experiment")])
def test_a_folder_with_no_record_is_known_by_its_files(tmp_path, owner, other):
    folder = shutil.copytree(STORED / owner, tmp_path / "out")
    with pytest.raises(OutputError, match=f"results of {owner}"):
        run(folder, "new", other)
    run(folder, "new", owner)
    assert (folder / "posts.csv").read_text() == "new"


@pytest.mark.parametrize(
    ("record", "message"), [("[", "damaged"), ('{"command": "monitor", "files": {}, "format": 2}', "later")]
)
def test_a_record_that_cannot_be_read_is_named(tmp_path, record, message):
    (tmp_path / RECORD).write_text(record)
    with pytest.raises(OutputError, match=message):
        run(tmp_path, "new")

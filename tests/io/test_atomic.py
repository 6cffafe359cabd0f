import errno
from pathlib import Path

import pytest

from tweetsent_core.errors import OutputError
from tweetsent_core.io.atomic import atomic_file, staged_folder


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    return tmp_path / "out.csv"


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (BrokenPipeError(), BrokenPipeError),
        (OSError(errno.ENOSPC, "full"), OutputError),
    ],
)
def test_a_failure_leaves_the_earlier_output(out, failure, raised):
    with pytest.raises(raised), atomic_file(out) as draft:
        draft.write_text("half")
        raise failure
    with pytest.raises(raised), staged_folder(out.parent) as staging:
        (staging / out.name).write_text("half")
        raise failure
    assert contents(out.parent) == {"out.csv": "earlier"}


def test_links_and_permissions_are_kept(out):
    out.chmod(0o600)
    link = out.with_name("link.csv")
    link.symlink_to(out)
    with atomic_file(link) as draft:
        draft.write_text("new")
        assert out.read_text() == "earlier"
    assert (out.read_text(), link.is_symlink(), out.stat().st_mode & 0o777) == ("new", True, 0o600)


def test_an_input_is_never_replaced_under_any_name(out):
    link = out.with_name("link.csv")
    link.symlink_to(out)
    with pytest.raises(OutputError, match="also an input"), atomic_file(link, [out]):
        pytest.fail("the work began")
    with (
        pytest.raises(OutputError, match="also an input"),
        staged_folder(out.parent, [link], names=[out.name]),
    ):
        pytest.fail("the work began")
    with pytest.raises(OutputError, match="also an input"), staged_folder(out.parent, [out]) as staging:
        (staging / out.name).write_text("new")
    assert out.read_text() == "earlier"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(OutputError, match="Create its folder"), atomic_file(tmp_path / "no" / "out.csv"):
        pass


def test_unrelated_files_stay(tmp_path):
    folder = tmp_path / "runs" / "june"
    for content in ("first", "second"):
        with staged_folder(folder) as staging:
            (staging / "posts.csv").write_text(content)
        (folder / f"{content}.txt").write_text("mine")
    assert contents(folder) == {"posts.csv": "second", "first.txt": "mine", "second.txt": "mine"}


def test_a_failure_midway_puts_every_file_back(out, monkeypatch):
    replace = Path.replace

    def fail_on_the_last(self, target):
        if target.name == "z.csv":
            raise PermissionError(errno.EACCES, "open in a spreadsheet")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", fail_on_the_last)
    with pytest.raises(OutputError), staged_folder(out.parent) as staging:
        for name in ("a.csv", "out.csv", "z.csv"):
            (staging / name).write_text("new")
    assert contents(out.parent) == {"out.csv": "earlier"}

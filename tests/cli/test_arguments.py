"""What holds for every command: repeated options, closed streams, and Windows."""

import os
import subprocess

import pytest
import typer
from typer.testing import CliRunner

from tweetsent_core.cli import main
from tweetsent_core.errors import UsageError


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (name,))
        else:
            yield (*path, name), command


def test_every_option_that_is_no_list_is_refused_twice():
    group, tried = typer.main.get_command(main.application([])), 0
    for path, command in commands(group):
        for option in command.params:
            if option.param_type_name == "option" and not option.multiple:
                value = [] if option.is_flag else ["1"] * option.nargs
                with pytest.raises(UsageError, match="is given 2 times"):
                    group([*path, option.opts[0], *value, option.opts[-1], *value], standalone_mode=False)
                tried += 1
    assert tried > 100


@pytest.mark.parametrize(
    ("closed", "arguments", "code", "message"),
    [
        (0, ["-", "--stream"], 3, "Standard input is closed"),
        (0, ["-"], 3, "Standard input is closed"),
        (1, ["-", "--stream"], 4, "output is closed"),
        (1, ["-", "-o", "out.csv"], 0, "1 posts"),
        (2, ["-", "--stream"], 0, ""),
    ],
)
def test_a_closed_stream_gives_no_traceback(run_cli, closed, arguments, code, message):
    options = {"input": '{"text": "lovely"}\n', "preexec_fn": lambda: os.close(closed)}
    said = run_cli("predict", "-l", "en", *arguments, code=code, **options).stderr
    assert message in said
    assert "Exception" not in said


def test_a_stream_whose_reader_has_gone_ends_quietly(tweetsent_command):
    read, write = os.pipe()
    os.close(read)
    command = [*tweetsent_command, "predict", "-", "--stream", "-l", "en"]
    done = subprocess.run(command, input=b'"lovely"\n' * 9, stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert done.stderr == b""


def test_a_pipe_gets_utf8_under_a_windows_code_page(run_cli):
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "qué día 😍," in run_cli("predict", "--text", "qué día 😍", env=windows).stdout
    assert "año.csv" in run_cli("predict", "año.csv", env=windows, code=3).stderr


def test_windows_expands_file_names_and_no_post(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(main, "SHELL_EXPANDS_NAMES", False)
    for name in ("a", "b", "[a]"):
        (tmp_path / f"{name}.txt").write_text(f"post {name}\n")

    def printed(*arguments):
        return CliRunner().invoke(main.application([]), ["normalize", "-l", "xx", *arguments]).stdout

    assert printed("?.txt", "[a].txt", "-o", "~/out.csv") == ""
    posts = [line.split(",")[0] for line in (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()]
    assert posts[1:] == ["post a", "post b", "post [a]"]
    assert printed("--text", "*").strip() == "*"


@pytest.mark.parametrize("post", ["$HOME", "~", "/*", "%HOME%"])
def test_click_leaves_a_post_alone_on_windows(tweetsent_command, post):
    as_windows = (
        "import typer.core, types; typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    )
    command = [*tweetsent_command[:2], f"import os; {as_windows}; {tweetsent_command[2]}"]
    printed = subprocess.check_output([*command, "predict", "-l", "xx", "--text", post], text=True)
    assert printed.splitlines()[1].startswith(f"{post},")

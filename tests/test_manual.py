"""The examples that a newcomer meets first must run, and every link in the manual must lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
STARTING_PAGES = [
    "README.md",
    "docs/analyst.md",
    "docs/researcher.md",
    "docs/contributor.md",
    "docs/python.md",
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Of a line that installs, only a tweetsent command after it is run.
INSTALLING = re.compile(r"^pip install (?:.*?&& (?=tweetsent )|.*)", re.MULTILINE)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def without_figures(text):
    """They follow the shipped models' weights."""
    return " ".join(re.sub(r"\d+(\.\d+)?", "N", text).split())


@pytest.mark.parametrize("page", STARTING_PAGES)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path):
    """A `text` block is part of the output of the example above it."""
    shutil.copytree(ROOT / "resources/samples", tmp_path / "resources/samples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # On inputs this small, threads only wait for each other.
    environment = os.environ | {"PATH": path, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    printed = []
    for kind, code in BLOCK.findall(read(page)):
        if kind == "text":
            assert without_figures(code) in without_figures(printed[-1])
            continue
        command = {"sh": ["bash", "-euc", INSTALLING.sub("", code)], "python": [sys.executable, "-c", code]}
        done = subprocess.run(
            command[kind], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        printed.append(done.stdout + done.stderr)
    assert any(printed)


def prose(page):
    return BLOCK.sub("", read(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link's file and anchor."""
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        yield ((ROOT / page).parent / file).resolve() if file else ROOT / page, anchor


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_links_to_every_page():
    assert {(ROOT / page).resolve() for page in PAGES} - {file for file, _ in links("README.md")} == {
        (ROOT / "README.md").resolve()
    }

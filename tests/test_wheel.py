import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = {
    "tweetsent": "tweetsent",
    "tweetsent_core": "tweetsent_core",
    "plugins/tweetsent_plugins": "tweetsent_plugins",
    "resources": "tweetsent_resources",
}


def test_the_wheel_holds_every_file_and_runs_the_main_job_outside_the_checkout(tmp_path, read_rows):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    expected = {
        f"{package}/{file.relative_to(source / folder).as_posix()}"
        for folder, package in FOLDERS.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    for name in ("pyproject.toml", "README.md", "LICENSE", "LICENSE-APACHE-2.0", "NOTICE.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    (wheel,) = (source / "dist").glob("*.whl")
    # The labels only serve to rebuild the shipped models.
    wanted = {name for name in expected if not name.startswith("tweetsent_resources/labels/")}
    assert expected & set(zipfile.ZipFile(wheel).namelist()) == wanted
    (apache,) = (name for name in zipfile.ZipFile(wheel).namelist() if name.endswith("/LICENSE-APACHE-2.0"))
    assert b"Version 2.0, January 2004" in zipfile.ZipFile(wheel).read(apache)

    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", site, wheel],
        check=True,
    )
    shutil.rmtree(source)
    (site / "torch.py").write_text("raise ImportError('A plain install has no PyTorch.')")
    where = {
        "cwd": tmp_path,
        "env": os.environ | {"PYTHONPATH": str(site)},
        "check": True,
        "capture_output": True,
    }
    code = "import tweetsent_core as a, tweetsent_plugins as b, tweetsent_resources as c; print(a, b, c)"
    assert subprocess.run([sys.executable, "-c", code], text=True, **where).stdout.count(str(site)) == 3
    subprocess.run(
        [site / "bin/tweetsent", "bootstrap", site / "tweetsent_resources/samples/en.csv", "-o", "out"],
        **where,
    )
    assert {row["label"] for row in read_rows(tmp_path / "out/corpus.csv")} == {
        "negative",
        "neutral",
        "positive",
    }
    assert "Class balance" in (tmp_path / "out/report.html").read_text(encoding="utf-8")

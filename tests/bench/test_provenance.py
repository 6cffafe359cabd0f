import shutil

import pytest

from tweetsent_core.bench import provenance


@pytest.mark.parametrize("package", ["tweetsent_core", "tweetsent_plugins"])
def test_an_edit_to_the_core_or_a_plugin_changes_the_hash_and_a_move_does_not(package, tmp_path, monkeypatch):
    before, source_files = provenance.versions(), provenance._source_files
    *others, last = source_files(package)
    copy = tmp_path / last.name
    shutil.copy(last, copy)
    monkeypatch.setattr(
        provenance, "_source_files", lambda name: [*others, copy] if name == package else source_files(name)
    )
    assert provenance.versions() == before
    copy.write_text("EDITED = True\n", encoding="utf-8")
    assert {name for name, _ in provenance.versions().items() ^ before.items()} == {"source code"}

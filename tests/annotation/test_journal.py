from concurrent.futures import ThreadPoolExecutor

from tweetsent_core.annotation.journal import JOURNAL, Entry, LabelStore, key_of


def entry(text, label=None, **notes):
    return Entry(key_of(text), text, label, notes)


def test_an_entry_changes_only_what_it_names(tmp_path):
    store = LabelStore(tmp_path)
    store.add([entry("a", "spam", who="me"), entry("a", "spam"), entry("a", why="link"), entry("a", "")])
    assert [each.label for each in store.history()] == ["spam", "spam", ""]
    assert store.current()[key_of("a")].notes == {"who": "me", "why": "link"}


def test_writers_side_by_side_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: LabelStore(tmp_path).add([entry(str(n), "positive")]), range(20)))
    assert {each.text for each in LabelStore(tmp_path).history()} == set(map(str, range(20)))


def test_a_write_that_was_killed_harms_no_other(tmp_path):
    store = LabelStore(tmp_path)
    store.add([entry("a", "positive")])
    with (tmp_path / JOURNAL).open("ab") as file:
        file.write(b'{"key": "k1')
    assert len(store.history()) == 1
    store.add([entry("b", "negative")])
    assert [each.text for each in store.history()] == ["a", "b"]

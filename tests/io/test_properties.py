"""Any post comes back as it went in, and any bytes get rows or a clear refusal."""

import csv
import json
import os
from contextlib import suppress

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core.errors import InputError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.times import parse_counts, parse_times
from tweetsent_core.io.writers import write_table
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.reading import read_all, read_posts

EXAMPLES = int(os.environ.get("TWEETSENT_FUZZ_EXAMPLES", 40))
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=EXAMPLES)


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12).map("".join)


awkward = made_of(*',;\t|"\r\n \0\ufeff', "text", "id", "tweet", "_x000D_", "😊", "é")
posts = st.lists(awkward | st.sampled_from(["text", "id;text", "id\ttext", "NaN", ""]), max_size=8)
KEYS = (
    "text id data includes users tweets tweet post record account content reblog full_text author_id "
    "referenced_tweets retweeted_status type feed meta actor object 0"
)
keys = st.sampled_from(KEYS.split())
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["retweeted", "<p>", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def read_or_refuse(path, rejects=None):
    with suppress(InputError):
        batch = read_all([path], ReadOptions(rejects=rejects))
        batch.table.validate(full=True)
        assert len(batch.texts) == batch.table.num_rows


@seeded
@given(posts, st.integers(1, 4))
def test_one_column_from_pythons_csv_module(folder, texts, batch_rows):
    with (folder / "one.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([text] for text in ["text", *texts])
    batches = read_posts([folder / "one.csv"], batch_rows=batch_rows)
    assert [text for batch in batches for text in batch.texts] == texts


@seeded
@given(posts, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_separators_and_encodings_change_nothing(folder, texts, separator, encoding):
    with (folder / "two.csv").open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read_all([folder / "two.csv"]).texts == texts


@seeded
@given(posts, st.sampled_from(["csv", "tsv", "jsonl", "parquet", "xlsx"]))
def test_what_is_written_reads_back(folder, texts, extension):
    texts = [f"a{text}" if set(text) & set("=+-@") else text for text in texts]  # no formulas
    path = folder / f"out.{extension}"
    write_table(path, pa.table({"id": list(range(len(texts))), "text": pa.array(texts, pa.string())}))
    assert read_all([path]).texts == texts


@seeded
@given(
    st.sampled_from(["csv", "tsv", "txt", "json", "jsonl", "dat"]),
    st.sampled_from([b"", b"text\n", b"id,text\n", b"id\ttext\n", b'{"text":', b"\xff\xfe", b"\x1f\x8b"]),
    awkward.map(str.encode) | st.binary(max_size=40),
    st.booleans(),
)
def test_any_bytes(folder, extension, start, rest, skips):
    (folder / f"any.{extension}").write_bytes(start + rest)
    read_or_refuse(folder / f"any.{extension}", folder / "rejects.csv" if skips else None)


@seeded
@given(st.lists(json_values, max_size=3), st.sampled_from(["json", "jsonl"]))
def test_any_json(folder, values, extension):
    (folder / f"shape.{extension}").write_text("\n".join(map(json.dumps, values)))
    read_or_refuse(folder / f"shape.{extension}", folder / "rejects.csv")


@seeded
@given(st.sampled_from(["xlsx", "parquet", "csv.gz"]), st.integers(0, 5000), st.binary(max_size=4))
def test_damaged_files(folder, extension, position, damage):
    path = folder / f"damaged.{extension}"
    write_table(path, pa.table({"id": [1, 2], "text": ["hola", "día"]}))
    content = path.read_bytes()
    position %= len(content)
    path.write_bytes(content[:position] + damage + content[position + 4 :])
    read_or_refuse(path)


@seeded
@given(made_of(*"0123456789:/.-+ T", "2024", "06", "jun", "pm", "wib", "k"))
def test_any_time_or_count(value):
    for parse in (parse_times, parse_counts):
        with suppress(InputError):
            assert len(parse([value], installed_spellings())) == 1

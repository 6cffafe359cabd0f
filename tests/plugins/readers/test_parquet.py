import io
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from pyarrow import parquet

from tweetsent_core.errors import InputError
from tweetsent_core.io.times import parse_times
from tweetsent_core.packs.folder import installed_spellings


def test_types_are_kept_and_structs_get_dotted_names(read):
    columns = {
        "id": [1900000000000000001, None],
        "text": pa.array(["hola", None]).dictionary_encode(),
        "user": [{"screen_name": "ana"}, None],
        "created_at": pa.array([datetime(2024, 6, 3, 7, 50, tzinfo=UTC), None], pa.timestamp("ns", "+07:00")),
    }
    parquet.write_table(pa.table(columns), file := io.BytesIO())
    batch = read("no-extension", file.getvalue())
    assert batch.table["id"].to_pylist() == [1900000000000000001, None]
    assert (batch.texts, batch.column("author")) == (["hola", ""], ["ana", ""])
    assert parse_times(batch.column("time"), installed_spellings()).astype(str).tolist() == [
        "2024-06-03T07:50:00",
        "NaT",
    ]


def test_another_format_is_refused(read):
    with pytest.raises(InputError, match="is not Parquet"):
        read("a.parquet", "text\nhello\n")

import gzip
import io
import logging
import pickle
import sys

import pytest

from tweetsent_core.errors import InputError, OutputError, UsageError
from tweetsent_core.io import posts
from tweetsent_core.io.options import MAX_POST_CHARS, ReadOptions
from tweetsent_core.io.reader import Reader, Record
from tweetsent_core.io.source import _zstd
from tweetsent_core.reading import read_all, read_posts
from tweetsent_core.registry import Plugin, Registry


@pytest.fixture
def save(tmp_path):
    def save(content, name="posts.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "header",
    [
        "id,text,author,created_at,retweet_count,label,entity",
        "ID,Teks,Akun,Tanggal,Jumlah Retweet,Sentimen,Merek",
        "id,Publicación,Usuario,Fecha,Retuits,Etiqueta,Marca",
    ],
)
def test_roles_are_found_in_three_languages(save, header):
    batch = read_all([save(f"{header}\n7,hi,ana,2024-06-03,2,neutral,acme\n")])
    roles = ("id", "author", "time", "reposts", "label", "entity")
    assert batch.texts == ["hi"]
    assert [batch.column(role)[0] for role in roles] == ["7", "ana", "2024-06-03", "2", "neutral", "acme"]
    assert batch.columns["text"] == header.split(",")[1]


def test_two_text_columns_are_named_and_an_option_settles_it(save):
    file = save("tweet,content\na,b\n")
    with pytest.raises(InputError, match=r"'tweet' \(such as 'a'\) or 'content' \(such as 'b'\)\. Choose"):
        read_all([file])
    assert read_all([file], ReadOptions(text_column="content")).texts == ["b"]
    with pytest.raises(UsageError, match="Did you mean 'content'"):
        read_all([file], ReadOptions(text_column="contnet"))


def test_another_ambiguous_role_matters_only_when_asked_for(save):
    batch = read_all([save("text,username,author\nhi,a,b\n")])
    assert batch.column("time") is None
    with pytest.raises(InputError, match="--author-column"):
        batch.column("author")


def test_an_unusual_name_with_the_word_text(save):
    assert read_all([save("text_length,clean_text\n2,hi\n")]).texts == ["hi"]
    assert read_all([save("text,comments\nhi,3\n")]).texts == ["hi"]


def test_files_share_columns_and_keep_their_own_roles(save):
    files = [save("id,teks,akun\n007,satu,ana\n"), save('{"id": 2, "text": "two"}\n{"x": true}', "b.jsonl")]
    batch = pickle.loads(pickle.dumps(read_all(files)))
    assert batch.texts == ["satu", "two", ""]
    assert batch.column("author") == ["ana", "", ""]
    assert batch.table.to_pydict() == {
        "id": ["007", "2", None],
        "teks": ["satu", None, None],
        "akun": ["ana", None, None],
        "text": [None, "two", None],
        "x": [None, None, True],
    }
    assert all(each.table.schema == batch.table.schema for each in read_posts(files, batch_rows=1))


def test_batches(save):
    batches = read_posts([save("text\na\nb\nc\n")], batch_rows=2)
    assert [batch.texts for batch in batches] == [["a", "b"], ["c"]]


@pytest.mark.parametrize(("content", "columns"), [("id,text\n", ["id", "text"]), ("", ["text"])])
def test_no_rows_give_one_empty_batch(save, content, columns):
    [batch] = read_posts([save(content)])
    assert (len(batch), batch.table.column_names) == (0, columns)


@pytest.mark.parametrize(
    "content",
    [
        b"text\na\nb\n",
        b"a\nb\n",
        b"n;teks\n1;a\n2;b",
        b'{"text":"a"}\n{"text":"b"}',
        gzip.compress(b'["a","b"]', mtime=0),
    ],
)
def test_standard_input_is_told_by_its_content(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_all(["-"]).texts == ["a", "b"]


def test_files_that_cannot_be_read(save, tmp_path):
    cut = save(gzip.compress(b"text\nhello\n")[:-6], "cut.csv.gz")
    for path, message in [(tmp_path / "no.csv", "no file"), (tmp_path, "is a folder"), (cut, "cut off")]:
        with pytest.raises(InputError, match=message):
            read_all([path])
    with pytest.raises(UsageError, match="not an encoding"):
        read_all([save("text\na")], ReadOptions(encoding="klingon"))


def test_post_length_limit(save, tmp_path):
    file = save(f"text\n{'é' * MAX_POST_CHARS}\n{'a' * (MAX_POST_CHARS + 1)}\nok\n")
    with pytest.raises(InputError, match="line 3: the post has 200,001 characters"):
        read_all([file])
    batch = read_all([file], ReadOptions(rejects=tmp_path / "rejects.csv"))
    assert batch.texts == batch.table["text"].to_pylist() == ["é" * MAX_POST_CHARS, "ok"]


def test_rejects_never_replace_an_input(save):
    file = save("text\na\n")
    with pytest.raises(OutputError, match="also an input"):
        read_all([file], ReadOptions(rejects=file))


def test_an_outside_reader_needs_only_records(save, monkeypatch):
    class ChatReader(Reader):
        extensions = (".chat",)

        def records(self, source):
            with source.open_text() as file:
                for line, content in enumerate(file, 1):
                    author, _, text = content.strip().partition(": ")
                    yield Record(line, {"author": author, "text": text})

    plugins = Registry()
    plugins.add([Plugin("reader", "chat", ChatReader)], "test")
    monkeypatch.setattr(posts, "registry", lambda: plugins)
    batch = read_all([save("ana: hola\n", "a.chat")])
    assert (batch.texts, batch.column("author")) == (["hola"], ["ana"])
    with pytest.raises(InputError, match="line 2: it has bytes that are not utf-8"):
        read_all([save(b"ana: hola\nbo: d\xeda\n", "a.chat")], ReadOptions(encoding="utf-8"))


@pytest.mark.parametrize(
    "content",
    [
        "Description,Comments\nhi,3\n",
        "Caption,Komentar\nhi,1.2K\n",
        "UserName,OriginalTweet\n1,hi\n",
        "description,clean_text\nmy biography,hi\n",
        "id,Comments\n1,hi\n",
        "id,customer_feedback,user_bio\n1,hi,I like long walks\n",
        "Review Text,Developer Reply Text\nhi,thank you so much for writing\n",
    ],
)
def test_the_text_is_no_count_or_biography(save, content):
    assert read_all([save(content)]).texts == ["hi"]


def test_a_count_alone_is_refused(save):
    with pytest.raises(InputError, match="which column"):
        read_all([save("id,Comments\n1,3\n")])


@pytest.mark.parametrize("name", ["class", "kelas", "clase"])
def test_a_class_is_the_label_only_when_named(save, name):
    file = save(f"text,{name}\nhi,N\n")
    assert read_all([file]).column("label") is None
    assert read_all([file], ReadOptions(label_column=name)).column("label") == ["N"]


@pytest.mark.parametrize("name", ["at", "created_utc", "timestamp_utc", "date_created"])
def test_time_columns(save, name):
    assert read_all([save(f"text,{name}\nhi,1718265000\nho,\n")]).times() == ["2024-06-13T07:50:00", ""]


def test_each_file_settles_its_own_order_of_day_and_month(save):
    files = [
        save("text,date,time\na,03/06/2024,7:50 PM\nb,25/06/2024,\n", "day.csv"),
        save("text,date\na,03/06/2024\nb,06/25/2024\n", "month.csv"),
    ]
    assert read_all(files).times()[::2] == ["2024-06-03T19:50:00", "2024-03-06T00:00:00"]
    with pytest.raises(InputError, match=r"either\.csv: '03/06/2024' could be day or month first"):
        read_all([files[0], save("text,date\na,03/06/2024\n", "either.csv")]).times()


def test_zstandard_with_a_long_window(save):
    zstd = _zstd()
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    packed = packer.compress(b"text\nhello\n") + packer.flush()
    assert read_all([save(packed, "a.csv.zst")]).texts == ["hello"]
    with pytest.raises(InputError, match="cut off"):
        read_all([save(packed[:-3], "a.csv.zst")])


def test_one_line_says_what_was_taken(save, caplog):
    content = "n,Subject,Body,sent\n1,So late,The bus never came,2024-06-17\n"
    with caplog.at_level(logging.INFO, "tweetsent"):
        batch = read_all([save(content), save(content, "b.csv")])
    [line] = caplog.messages
    assert line.endswith("and 1 more: text: 'Subject' + 'Body', time: 'sent', author: none found.")
    assert batch.texts == ["So late\nThe bus never came"] * 2


def test_two_open_questions_are_refused_with_a_value_of_each(save):
    file = save("What was good?,What was bad?\nthe warm soup,the long wait\nall of it,the cold room\n")
    with pytest.raises(InputError, match=r"good\?' \(such as 'the warm soup'\) or .*'the long wait'"):
        read_all([file])


@pytest.mark.parametrize(
    ("titles", "texts"),
    [
        (["Too slow", "Fine"], ["Too slow\nwe waited long", "Fine\nall was well"]),
        (["we waited…", ""], ["we waited long", "all was well"]),
        (["Horrible Bosses", "Happy Feet"], ["we waited long", "all was well"]),
        (["our new kettle"] * 2, ["we waited long", "all was well"]),
    ],
)
def test_only_a_posts_own_title_is_read_with_it(save, titles, texts):
    file = save("title,text\n{},we waited long\n{},all was well\n".format(*titles))
    assert read_all([file]).texts == texts
    assert read_all([file], ReadOptions(text_column="text")).texts == ["we waited long", "all was well"]


def test_our_own_results_do_not_hide_the_text(save):
    file = save("Q2,normalized,prediction\nIt was sooo gd 2 me,it was so good to me,positive\n")
    assert read_all([file]).texts == ["It was sooo gd 2 me"]


def test_categories_and_ids_are_no_authors_or_times(save):
    rows = (f"hi there,{('late_bus', 'lost_bag')[n % 2]},{1718615720 + n},Spain,R_{n:04}" for n in range(30))
    batch = read_all([save("text,reason,item,customer,ref\n" + "\n".join(rows))])
    assert batch.columns == {"text": "text"}


def test_a_file_with_content_never_gives_nothing(save, tmp_path):
    with pytest.raises(InputError, match="No post was read"):
        read_all([save("text,product\n,a fine steel kettle\n")])
    with pytest.raises(InputError, match="No post was read"):
        read_all([save("id,text\n1,a,b\n")], ReadOptions(rejects=tmp_path / "bad.csv"))

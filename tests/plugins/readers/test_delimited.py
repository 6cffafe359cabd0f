import csv
import gzip

import pytest

from tweetsent_core.errors import InputError

PLAIN = 'id,texto\n1900000000000000001,"Qué día, ""señor"""\n007,NaN\n'
ROWS = {"id": ["1900000000000000001", "007"], "texto": ['Qué día, "señor"', "NaN"]}
VARIANTS = {
    "plain": PLAIN,
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "cp1252": PLAIN.encode("cp1252"),
    "gzip": gzip.compress(PLAIN.encode()),
    "semicolons": 'sep=;\nid;texto\n1900000000000000001;"Qué día, ""señor"""\n007;NaN',
    "spaces": 'id, texto\n1900000000000000001, "Qué día, ""señor"""\n007, NaN',
    "title": "Informe de junio,\n\n" + PLAIN,
    "title that is a column name": "Tweets\n" + PLAIN,
    "notes": "# Exported: today, at noon\n" + PLAIN,
    "blank rows": "\n" * 50 + PLAIN.replace("\n", "\n,\n \n\n"),
    "appended": PLAIN.replace("007", '\ufeff"id","texto"\n007'),
    "appended, respelt": PLAIN.replace("007", "ID ,Texto\n007"),
    "trailing separator": PLAIN.replace("NaN", "NaN,"),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", ["posts.csv", "posts.txt"])
def test_variants_change_nothing(read, name, variant):
    assert read(name, VARIANTS[variant]).table.to_pydict() == ROWS


def test_one_column(read):
    batch = read("a.csv", 'text\n""\ntext\nid;text\nwell, fine\n\n"two\r\nlines"\n')
    assert batch.texts == ["", "text", "id;text", "well, fine", "two\r\nlines"]


def test_an_appended_header_is_known_beside_a_column_added_later(read):
    content = "id,user,text,note\n1,ana,hello,\nid,user,text,\n2,bo,text,\n"
    assert read("a.csv", content).texts == ["hello", "text"]


def test_a_post_that_is_its_columns_name_is_kept(read):
    assert read("a.csv", ",text,,,\n0,Text,,,\n1,text,,,\n").texts == ["Text", "text"]


def test_an_appended_header_in_another_order_stops_the_run(read):
    with pytest.raises(InputError, match=r"line 3: another header.*another order"):
        read("a.csv", "id,text\n1,hello\ntext,id\nbye,2\n")


def test_repeated_names_are_all_kept(read):
    assert read("a.csv", ",n,n,text,\n0,1,2,a,\n").table.column_names == ["", "n", "n_2", "text", "column_5"]


@pytest.mark.parametrize("content", ["first post\ntext\n", ",kind,words\n0,tweet,hello\n"])
def test_a_post_is_never_taken_for_the_header(read, content):
    with pytest.raises(InputError, match="--text-column"):
        read("a.csv", content)


def test_tsv_that_never_quotes(read):
    assert read("a.tsv", 'id\ttext\n1\t"so\n2\tgood"\n3\t"ha" ha\n').texts == ['"so', 'good"', '"ha" ha']
    assert read("a.tsv", 'id\ttext\n1\t"a"\n', format="tsv-unquoted").texts == ['"a"']


def test_a_flattened_repost_gives_its_inner_text(read):
    batch = read("a.csv", "text,retweeted_status.full_text\nRT @a: go…,good\nmine,\n")
    assert batch.texts == ["good", "mine"]


@pytest.mark.parametrize("bad", ["3;a;b", "3", '3;"never; closed', '3;"a" b;c'])
def test_a_malformed_row(read, tmp_path, bad):
    content = f'id;text\n1;"two\nlines"\n{bad}\n4;ok\n{bad}\n5;"fine"\n'
    with pytest.raises(InputError, match=r"a\.csv, line 4: .*--rejects"):
        read("a.csv", content)
    assert read("a.csv", content, rejects=tmp_path / "bad.csv").texts == ["two\nlines", "ok", "fine"]
    with (tmp_path / "bad.csv").open(newline="") as file:
        assert [(row["line"], row["content"]) for row in csv.DictReader(file)] == [("4", bad), ("6", bad)]


def test_faults_deep_in_a_file(read, tmp_path):
    content = b"id,text\n" + "1,día bonito\n".encode() * 30_000 + b'2,d\xeda\n3,"a" b,c\n4,end\n'
    assert read("a.csv", content, rejects=tmp_path / "bad.csv").texts[-2:] == ["día bonito", "end"]
    with (tmp_path / "bad.csv").open(newline="") as file:
        assert {row["line"]: row["content"] for row in csv.DictReader(file)} == {
            "30002": "2,d\\udceda",
            "30003": '3,"a" b,c',
        }


def test_utf16_without_a_mark_needs_the_option(read):
    with pytest.raises(InputError, match="--encoding"):
        read("a.txt", PLAIN.encode("utf-16-le"))
    assert read("a.txt", PLAIN.encode("utf-16-le"), encoding="utf-16-le").table.to_pydict() == ROWS


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "posts", [['"so', "plain", 'good"'], ['"never closed', "fine"], ['"a" b', 'a 5" screen', '"c" d']]
)
def test_stray_quotes_join_no_rows(read, separator, posts):
    rows = [("id", "text"), *enumerate(posts)]
    assert read("a.csv", "".join(f"{id_}{separator}{text}\n" for id_, text in rows)).texts == posts


def test_quotes_that_were_not_doubled(read):
    assert read("a.csv", 'id;text;n\n1;"an "express" bus; no";0\n').texts == ['an "express" bus; no']


@pytest.mark.parametrize("post", ["one\nwell,fine", "it cost\n1,000", "steps\n1, 2", "a\n\nb"])
def test_a_post_of_many_lines_stays_whole(read, post):
    assert read("a.csv", f'id,text\n1,"{post}"\n2,b\n').texts == [post, "b"]


@pytest.mark.parametrize(
    "post", ["well, it rains\n#again", "well,it rains\n#again", "roses are red,\nso there"]
)
def test_a_comma_on_a_posts_first_line_starts_no_label(read, post):
    assert read("a.csv", f'text,label\nfine,joy\n"{post}",joy\n').texts == ["fine", post]


@pytest.mark.parametrize("post", ["see,...\n#again", "hola,amigos\n#again"])
def test_a_word_after_a_posts_comma_is_not_taken_for_a_label(read, post):
    content = f'text,label\nfine,joy\nfine,joy\n"{post}",joy\n'
    assert read("a.csv", content).texts == ["fine", "fine", post]


def test_a_file_that_quotes_its_cells_has_no_stray_quotes(read):
    content = 'text,likes\n"well, fine",10\n"it cost 1,50\nor so",12\n'
    assert read("a.csv", content).texts == ["well, fine", "it cost 1,50\nor so"]


def test_one_bad_byte_is_a_fault_of_its_own_row(read, tmp_path):
    content = "text\nqué día\nestá bien 😀\n".encode() + b"caf\xe9 normal\n"
    with pytest.raises(InputError, match="line 4: it has bytes that are not utf-8"):
        read("a.csv", content)
    assert read("a.csv", content, rejects=tmp_path / "bad.csv").texts == ["qué día", "está bien 😀"]
    assert read("a.csv", "text\n“AQUÍ” qué día\n".encode("cp1252")).texts == ["“AQUÍ” qué día"]


def test_stray_quotes_join_no_rows_between_tabs(read):
    assert read("a.tsv", 'user\ttext\nana\t"so\nbudi\tgood"\n').texts == ['"so', 'good"']

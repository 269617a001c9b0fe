import gzip
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from clang_dsl.data.dataset import Dataset, texts
from clang_dsl.data.payloads import Features
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.texts import documents
from clang_dsl.errors import CdotError
from clang_dsl.host import Host
from tests.data.reading import request

ORIGIN = Origin("path", "*", "*")


def read(notes, host=None, **options):
    columns = {"Body": texts(notes), "stars": np.ones(len(notes))}
    table = Dataset("x.csv", Features(["stars"], None), len(notes), columns=columns)
    return documents.from_table(table, request(ORIGIN, host, **{"text": "body"} | options))


def read_files(files, host=None):
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)
    return documents.from_files(list(map(Path, files)), request(ORIGIN, host))


def test_plain_words_are_counted_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    parts = ["Cat", "dog", "x", "b12", "über", " ", " ", ", ", "-", "\n", "(", "."]
    notes = ["".join(rng.choice(parts, 40)) for _ in range(30)]
    peer = CountVectorizer()
    expected = peer.fit_transform(notes).toarray()
    found = read(notes, stopwords=False, min_count=1)
    assert found.features == peer.get_feature_names_out().tolist()
    assert (found.values.toarray() == expected).all()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Café CAFE\u0301 café", ["café"]),
        ("Straße STRASSE", ["strasse"]),
        ("O’Brien's 'cat' cats' don’t it's", ["cat", "cats", "o'brien"]),
        ("नमस्ते दुनिया।", ["दुनिया", "नमस्ते"]),
        ("snake_case 2024 3.14 mp3 hy\u00adphen", ["case", "hyphen", "mp3", "snake"]),
        ("用Python写代码。猫", ["python", "代码", "写代"]),
    ],
)
def test_words(text, words):
    assert read([text]).features == words


@pytest.mark.parametrize(
    ("stopwords", "words"),
    [
        (None, ["cat", "dog"]),
        (True, ["cat", "dog"]),
        ("english", ["cat", "dog"]),
        (False, ["cat", "dog", "the"]),
        ("none", ["cat", "dog", "the"]),
        (["CAT"], ["dog", "the"]),
        (["english", "cat"], ["dog"]),
        ("stop.txt", ["cat"]),
    ],
)
def test_stop_words(folder, stopwords, words):
    Path("stop.txt").write_text("The\r\ndog\r\n")
    assert read(["the cat", "the dog"], stopwords=stopwords).features == words


def test_rare_words_stay_in_a_few_notes_and_leave_a_collection():
    assert read(["cat dog", "cat"]).features == ["cat", "dog"]
    assert read(["cat dog", "cat"], min_count=2).features == ["cat"]
    many = read(["cat dog"] * 600 + ["zebra"])
    assert many.features == ["cat", "dog"] and many.prose.words == ["cat", "dog", "zebra"]


def test_a_table_keeps_its_columns_and_its_empty_rows():
    notes = read(["cat", None, "the"])
    assert notes.kind == "documents" and list(notes.columns) == ["Body", "stars"]
    assert notes.values.toarray().tolist() == [[1], [0], [0]]


@pytest.mark.parametrize(
    ("notes", "options", "message"),
    [
        (["the", "of"], {}, "stopwords=none"),
        (["cat"], {"min_count": 2}, "min_count=1"),
        (["", None], {}, "no words"),
        (["cat"], {"text": "stars"}, "holds numbers"),
        (["cat"], {"text": "bdy"}, "did you mean Body"),
        (["cat"], {"text": None}, "add text="),
        (["cat"], {"stopwords": "absent.txt"}, "no such file"),
    ],
)
def test_faults_are_named(notes, options, message):
    with pytest.raises(CdotError, match=message):
        read(notes, **options)


def test_one_text_gives_one_row_however_it_was_saved(folder):
    text, host = "Le café\r\nde Zoë", Host()
    files = {
        f"{code}.txt": text.encode(code) for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")
    }
    notes = read_files(files | {"z.txt.gz": gzip.compress(text.encode()), "empty": b""}, host)
    assert notes.features == ["café", "de", "le", "zoë"]
    assert notes.values.toarray().tolist() == [[1] * 4] * 5 + [[0] * 4]
    assert "encoding cp1252: cp1252.txt" in host.messages


def test_a_file_that_is_not_text_is_named(folder):
    with pytest.raises(CdotError, match=r"b\.pdf is not a text file"):
        read_files({"a.txt": b"cat", "b.pdf": b"%PDF-1.7 stream"})


def test_ids_are_file_names_until_two_clash(folder):
    assert read_files({"a/1.txt": b"cat", "b/2.txt": b"dog"}).ids.tolist() == ["1.txt", "2.txt"]
    notes = read_files({"a/1.txt": b"cat", "b/1.txt": b"dog"})
    assert notes.ids.tolist() == ["a/1.txt", "b/1.txt"]
    assert notes.columns["folder"].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "languages", "words"),
    [
        ("Der Hund ist mit der Katze in einem Garten", ["german"], ["garten", "hund", "katze"]),
        ("Le chien est dans l'eau avec un chat", ["french"], ["chat", "chien", "eau"]),
        ("El perro está en la playa con un gato", ["spanish"], ["gato", "perro", "playa"]),
        ("Он и она были на море, но не с собакой", ["russian"], ["море", "собакой"]),
        ("The war is in the die of a hat", ["english"], ["die", "hat", "war"]),
        (
            "The dog is in it with them. Der Hund ist nicht mit einem",
            ["english", "german"],
            ["dog", "hund"],
        ),
    ],
)
def test_the_language_is_found(text, languages, words):
    found = read([text])
    assert sorted(found.prose.languages) == languages and found.features == words


def test_a_language_can_be_named():
    assert read(["der Hund"], stopwords="German").features == ["hund"]
    assert read(["der Hund the cat"], stopwords=["german", "cat"]).features == ["hund", "the"]


def test_addresses_are_no_words():
    text = "cat (https://x.io/a?b=c) WWW.shop.de ann.lee+x@mail.co.uk, shop.com/sale<br/>"
    assert read([f"{text} dog<br>fish &amp; 请看http://a.cn/xy谢谢"]).features == [
        *("cat", "dog", "fish", "请看", "谢谢")
    ]

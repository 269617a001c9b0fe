"""Duplicates, from a file to the figure, the table and a model."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.cluster import pair_confusion_matrix

import clang_dsl
from clang_dsl.core.matching.space import NameSpace
from tests.views.placed import Figure, overlapping

CASES = Path(__file__).parents[1] / "cases"
FIRMS = [
    "SAMSUNG ELECTRONICS",
    "Samsung Electronics Co., Ltd.",
    "Samsung Electronis",
    "Samyoung Electronics",
    "Bolt",
]
RECORDS = "data $x columns=[name, street, town] truth=who"


def people(count, relatives=0.0):
    """Each comes up to three times, with a typo or a gap."""
    rng = random.Random(0)

    def word():
        return "".join(rng.choices("abcdefghiklmnoprstuvw", k=7)).title()

    towns, rows = [word() for _ in range(30)], []
    for home in range(count):
        family, address = word(), [f"{rng.randint(1, 90)} {word()} Road", rng.choice(towns)]
        for member in range(1 + (rng.random() < relatives)):
            person = [f"{word()} {family}", *address]
            for copy in range(rng.choice([1, 2, 3])):
                cells, at = list(person), rng.randrange(3)
                if copy:
                    cells[at] = None if at and rng.random() < 0.5 else cells[at][:-1]
                rows.append([*cells, f"{home}-{member}"])
    return pd.DataFrame(rows, columns=["name", "street", "town", "who"])


def precision_and_recall(truth, labels):
    (_, false), (missed, right) = pair_confusion_matrix(truth, labels)
    return right / (right + false), right / (right + missed)


@pytest.mark.parametrize(
    "file, statements, count",
    [
        ("stores.csv", "cluster auto", 59),
        ("invisible.csv", "distance fuzzy; cluster complete height=0.12", 2),
        ("symbols.csv", "distance fuzzy; cluster complete height=0", 5),
        ("invisible.csv", "distance names; cluster auto", 2),
        ("symbols.csv", "distance names; cluster auto", 5),
    ],
)
def test_the_cases(file, statements, count):
    assert clang_dsl.run(f'data "{CASES / file}"; {statements}').labels.max() == count


def test_the_table_gives_the_best_spelling_and_blanks_match_nothing():
    result = clang_dsl.run("data $x; cluster auto", x=[*FIRMS, " ", " "])
    assert result.labels.tolist() == [1, 1, 1, 2, 3, 0, 0]
    assert result.table["canonical"][:5].tolist() == [FIRMS[1]] * 3 + FIRMS[3:]


@pytest.mark.parametrize("size", ["", 'width="89mm";'])
def test_the_figure_shows_the_least_certain_member_and_counts_the_rest(size):
    figure = Figure(f"{size} data $x; cluster auto", x=FIRMS)
    assert "Electronis" in figure.text and "2 objects with no duplicate" in figure.text
    assert "Bolt" not in figure.text and "SAMSUNG" not in figure.text
    assert not overlapping(figure.text_boxes())


@pytest.mark.parametrize("relatives", [0, 0.4])
@pytest.mark.parametrize("count", [10, 600])
def test_records_match_across_gaps_and_relatives_stay_apart(count, relatives):
    frame = people(count, relatives)
    labels = clang_dsl.run(f"{RECORDS}; cluster auto", x=frame).labels
    assert min(precision_and_recall(frame.who, labels)) > 0.97


def test_records_with_only_a_town_match_nothing():
    frame = pd.concat([people(10), pd.DataFrame({"town": ["Leeds"] * 2, "who": ["a", "b"]})])
    labels = clang_dsl.run(f"{RECORDS}; cluster auto", x=frame.reset_index(drop=True)).labels
    assert labels[-1] != labels[-2]


def test_a_weight_makes_a_column_count_more():
    frame = pd.DataFrame({"name": ["Acme Tools"] * 2, "town": ["Leeds", "York"]})
    script = (
        "data $x kind=strings columns=[name, town]; distance names {}; cluster single height=0.5"
    )
    assert clang_dsl.run(script.format(""), x=frame).labels.max() == 2
    assert clang_dsl.run(script.format("weights=[name=9]"), x=frame).labels.max() == 1


def test_many_records_are_never_compared_all_with_all(monkeypatch, tmp_path):
    monkeypatch.setattr(NameSpace, "between", lambda *_: pytest.fail("a block of all pairs"))
    frame = people(2700)
    result = clang_dsl.run(f"{RECORDS}; cluster auto", x=frame)
    for ending in ("svg", "csv", "json", "model"):
        result.save(tmp_path / f"out.{ending}")
    assert min(precision_and_recall(frame.who, pd.read_csv(tmp_path / "out.csv").cluster)) > 0.97


def test_a_model_knows_its_names_and_leaves_new_ones_alone(tmp_path):
    frame = people(40)
    fitted = clang_dsl.run(f"{RECORDS}; cluster auto", x=frame)
    fitted.save(tmp_path / "m.model")
    new = frame.assign(name=frame.name.str.upper())[["town", "name", "street"]]
    new.loc[len(new)] = ["Leeds", "Nobody Known", "1 New Street"]
    placed = clang_dsl.run(f'data $x; cluster like "{tmp_path / "m.model"}"', x=new)
    assert placed.labels.tolist() == [*fitted.labels, 0]
    assert list(placed.table["canonical"]) == [*fitted.table["canonical"], "Nobody Known"]
    assert np.flatnonzero(placed.table["unusual"]).tolist() == [len(frame)]


def test_a_model_weighs_words_as_it_was_fitted():
    fitted = clang_dsl.run("data $x; cluster auto", x=FIRMS)
    crowd = [f"Firm{'abcdefgh'[at % 8] * (at // 8 + 1)} Tools" for at in range(200)]
    assert fitted.assign(["Bolt Tools", "bolt inc", *crowd]).labels[:2].tolist() == [0, 3]


@pytest.mark.parametrize("distance", ["", "distance names;"])
def test_a_constraint_does_not_turn_duplicates_into_broad_groups(distance):
    script = f'data $x; {distance} cannotlink "Bolt" "Samsung Electronis"; cluster auto'
    with pytest.raises(clang_dsl.CdotError, match="cannot honour constraints"):
        clang_dsl.run(script, x=FIRMS)
    assert clang_dsl.run(f"{script} c=2", x=FIRMS).scores["c"] == 2


@pytest.mark.parametrize(
    "a, b",
    [("Maria", "Mario"), ("Daniel", "Daniela"), ("Francesco", "Francesca"), ("Marcus", "Markus")],
)
def test_a_short_list_keeps_other_people_apart_and_joins_slips(a, b):
    people = [f"{a} Garcia", f"{b} Garcia", "Jonathan Miller", "Jonathon Miller", "Wei Chen"]
    assert clang_dsl.run("data $x; cluster auto", x=people).labels.tolist() == [2, 3, 1, 1, 4]


def test_records_with_a_gap_do_not_link_two_namesakes():
    streets = ["1 Elm Road", None, None, None, "9 Oak Lane"]
    namesakes = pd.DataFrame({"name": "John Smith", "street": streets, "town": "Leeds"})
    frame = pd.concat([namesakes, people(10)], ignore_index=True)
    labels = clang_dsl.run(f"{RECORDS}; cluster auto", x=frame).labels
    assert labels[0] != labels[4]


def test_a_column_that_says_little_does_not_merge_a_firm_with_its_subsidiary():
    firms = people(300).drop_duplicates("who").name.tolist()
    names = [*firms, *(f"{name} Trading" for name in firms[:12])]
    frame = pd.DataFrame({"name": names, "country": ["Japan", "Chile"] * 156})
    result = clang_dsl.run("data $x columns=[name, country]; cluster auto", x=frame)
    assert result.labels.max() == len(frame)

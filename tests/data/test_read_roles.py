"""Only measurements are features, and a number that stands for a gap is not one."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

import clang_dsl
from tests.data.reading import case, groups, load, load_value, refusal, told, written

RNG = np.random.default_rng(0)
N = 60
XY = pd.DataFrame(RNG.normal(size=(N, 2)).round(2), columns=["x", "y"])


def whole(low, high):
    return np.r_[low, high, RNG.integers(low, high + 1, N - 2)]


def with_column(name, values, place=1, **how):
    frame = XY.copy()
    frame.insert(place, name, values)
    return frame.to_csv(index=False, **how)


@pytest.mark.parametrize("name", ["years.csv", "customer-numbers.csv"])
def test_the_measurements_decide(name):
    labels = clang_dsl.run(f'data "{case(name)}"; cluster kmeans c=2').labels
    kinds = pd.read_csv(case(name))["kind"]
    assert np.count_nonzero(pd.crosstab(np.asarray(labels), kinds)) == 2


@pytest.mark.parametrize(
    ("name", "expected"),
    [("class.csv", {"1 2 3 5", "4 6 7 8"}), ("survey.csv", {"R_a R_b R_c", "R_d R_e R_f"})],
)
def test_auto_uses_no_classes_and_nothing_of_the_survey_tool(name, expected):
    assert groups(clang_dsl.run(f'data "{case(name)}"; cluster auto c=2')) == expected


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        *((n, whole(1950, 2020), "years") for n in ("Year", "YearBuilt", "gradyear", "Season")),
        *((n, whole(1950, 2020), "years") for n in ("FY", "date", "hired", "member since")),
        *((n, whole(1, 20) * 731, "codes") for n in ("patient_nbr", "CustomerKey", "Policy No")),
        ("model_year", whole(70, 82), "years"),
        ("yr_renovated", whole(0, 1) * whole(1990, 2000), "years"),
        ("month", whole(1, 12), "dates"),
        *((n, whole(1, 3), "classes") for n in ("Class", "target", "true label", "Outcome")),
        *((n, whole(1, 20) * 731, "codes") for n in ("customer", "Patient", "cust_no", "icd_code")),
    ],
)
def test_what_measures_nothing_is_left_out(name, values, reason):
    table, line = told(written(with_column(name, values)))
    assert (table.features, table.categories) == (["x", "y"], [])
    assert f"{name} ({reason})" in line and ("truth=" in line) == (reason == "classes")
    assert load(with_column(name, values), columns=[name]).features == [name]


@pytest.mark.parametrize("name", ["species", "Diagnosis", "true_label", "travel_class", "island"])
def test_words_that_give_the_answer_are_no_category(name):
    table, line = told(written(with_column(name, ["this", "that"] * (N // 2))))
    is_answer = name not in ("travel_class", "island")
    assert (f"truth={name}" in line, table.categories) == (is_answer, [] if is_answer else [name])


def test_a_rating_is_known_by_its_neighbours():
    names = ["Price", "Service", "Variety", "Brand", "Product"]
    survey = pd.DataFrame({name: whole(1, 5) for name in ["Store", *names, "Region"]})
    assert load(survey.to_csv(index=False)).features == names
    assert load(with_column("Variety", whole(1, 5), 2)).features == ["x", "y"]


@pytest.mark.parametrize("fill", ["-3.4028235e38", "-3.4e+38", "9.96921e36", "-2147483648"])
def test_the_fill_value_of_a_raster_is_refused_and_its_hint_works(fill):
    text = with_column("depth", [fill] * 3 + whole(10, 30).tolist()[3:])
    hinted = re.search(r"na=\[(.+?)\]", refusal(text))[1]
    Path("t.csv").write_text(text)
    assert "3 missing values" in clang_dsl.run(f'data "t.csv" na=[{hinted}]').messages[0]


@pytest.mark.parametrize("name", ["Region", "Channel", "sex", "payment_type", "region code"])
def test_a_code_with_few_values_is_a_category(name):
    table = load(with_column(name, whole(1, 3)))
    assert (table.features, table.categories) == (["x", "y"], [name])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((n, whole(0, 9)) for n in ("years_employed", "visits_last_year", "years_in_state")),
        *((n, whole(1, 5)) for n in ("rating", "quality", "Q1", "orders_per_customer")),
        *((n, whole(18, 24)) for n in ("class_size", "pupils per class", "group_size")),
        *((n, whole(1950, 2020)) for n in ("calories", "miles_per_year")),
        *((n, whole(0, 100)) for n in ("customers", "Progress", "duration", "target", "months")),
        ("sex", np.r_[1:7, 1, 1, [0] * (N - 8)]),
        ("cylinders", whole(2, 4) * 2),
        ("income_last_year", whole(1500, 90000)),
        ("student", whole(0, 1)),
    ],
)
def test_amounts_stay_features(name, values):
    assert load(with_column(name, values)).features == ["x", name, "y"]


@pytest.mark.parametrize(
    ("values", "place", "is_feature"),
    [
        (np.sort(whole(1, 3)), 0, False),
        (np.sort(whole(1, 7)), 2, False),
        (whole(0, 1), 2, False),
        (whole(1990, 2020), 1, False),
        (np.repeat(RNG.integers(10_000, 99_999, N // 3), 3), 0, False),
        (whole(1_000_001, 1_400_003), 0, False),
        (whole(1, 5), 2, True),
        (whole(0, 1), 1, True),
        (whole(20, 90) * 1000, 0, True),
        (whole(20_000, 90_000), 0, True),
        (np.sort(whole(18, 80)), 0, True),
    ],
)
def test_with_no_header_the_values_decide(values, place, is_feature):
    features = load(with_column("z", values, place, header=False)).features
    assert len(features) == 2 + is_feature and (f"column{place + 1}" in features) == is_feature


@pytest.mark.parametrize("header", [True, False])
def test_classes_in_words_are_no_category(header):
    table, line = told(written(with_column("class", ["cp", "im"] * 30, 2, header=header)))
    assert table.categories == [] and len(table.outcomes) == 1 and "truth=" in line


def test_a_day_is_a_date_only_beside_a_month():
    frame = XY.assign(Day=whole(1, 28))
    assert load(frame.to_csv(index=False)).features == ["x", "y", "Day"]
    assert load(frame.assign(Month=whole(1, 12)).to_csv(index=False)).features == ["x", "y"]


def test_a_python_array_keeps_every_column():
    wine = load_wine()
    array = np.c_[wine.target, wine.data]
    assert load_value(array).values.shape == array.shape
    table = load(pd.DataFrame(array).to_csv(header=False, index=False))
    np.testing.assert_array_equal(table.values, wine.data)


def test_orange_declares_the_roles():
    table = load(case("orange.tab").read_text(), "t.tab")
    assert (table.n, table.features, table.truth) == (6, ["len", "wid"], "kind")
    text = "year\tlegs\tname\tprice\nc\t2 4\ts\tc\n\t\tmeta\tclass\n"
    rows = "".join(f"{2000 + i % 3}\t{2 + i % 2 * 2}\tn{i}\t{i}.5\n" for i in range(20))
    table = load(text + rows)
    assert (table.features, table.categories, table.truth) == (["year"], ["legs"], None)
    assert load("x\ty\nc\tc\n\t\n1\t2\n3\t4\n5\t7\n").n == 3
    assert load("x\ty\nc\td\nd\tc\nc\tc\ns\td\n", kind="table").n == 4


@pytest.mark.parametrize(
    "top",
    [
        "V1,V2,V3,V4,Q1\nResponseID,ResponseSet,Status,Finished,How?\n",
        "ResponseId,Progress,Status,Finished,Q1\nResponse ID,Progress,Response Type,Finished,?\n",
        "RespondentID,CollectorID,Start Date,End Date,Q1\n,,,,Response\n",
        "Export of today\n\nResponseId,Progress,Status,Finished,Q1\nA,B,C,D,E\n"
        + "{'ImportId': 1}," * 4
        + "{}\n",
        "id,lastpage,seed,submitdate,Q1\n",
    ],
)
def test_other_survey_exports(top):
    table = load(top + "a,1,0,1,5\nb,2,8,0,1\nc,2,0,1,3\n")
    assert (table.n, table.features) == (3, ["Q1"])


def test_dashes_under_a_header_of_numbers_are_units():
    assert load("x,y\n-,-\n1,5\n2,3\n9,4\n").n == 3


def test_a_first_row_with_a_typing_error_is_no_header():
    assert "line 1" in refusal("a,u,ca. 1,0\nb,v,2,0\na,w,3,5\nb,u,4,1\n")
    assert "line 1" in refusal("1,#DIV/0!,2.5,101\n2,12.4,2.4,99\n5,12.2,2.6,103\n")


def test_extra_tabs():
    table = load(case("double-tabs.txt").read_text(), "t.txt")
    assert [table.columns[f"column{c}"][4] for c in (1, 2, 3, 4)] == [9.1, 6.6, 0.17, 2]
    assert np.isnan(load("x\ty\tz\n1\t\t3\n4\t5\t6\n7\t8\t1\n5\t5\t5\n").values[0, 1])


def test_letter_case_in_a_category():
    table, line = told(written(case("letter-case.csv").read_text()))
    assert list(table.columns["plan"]) == ["Pro"] * 3 + ["free"] * 3 + ["Pro", "free"]
    assert "categories: plan; letter case ignored in plan" in line and "left out" not in line
    for cells in (["AA", "Aa", "aa"], ["AABB", "AaBb", "aabb"]):
        assert set(load(with_column("genes", cells * 20)).columns["genes"]) == set(cells)


def test_na_among_like_codes():
    text = case("namibia.csv").read_text()
    assert load(text).columns["code"][0] == "NA"
    assert load(text, na=["NA"]).columns["code"][0] is None
    for cells in (["NA", "yes", "no"], ["NA", "AG", "GG"]):
        assert load(with_column("z", cells * 20)).columns["z"][0] is None


def test_sentinels_are_named():
    text = case("sentinel.csv").read_text()
    message = refusal(text)
    assert "line 5, column a: -999 (in 3 rows)" in message and "na=[-999]" in message
    assert np.isnan(load(text, na=["-999"]).values).sum() == 3
    assert load(text, na=[]).values.min() == -999


@pytest.mark.parametrize(
    ("rest", "odd", "named"),
    [
        (whole(20_000, 90_000), [-9999], "-9999"),
        (whole(1, 5), [98, 99, 99, 98], "98, 99"),
        (whole(1, 5), [-9, -9], "-9"),
        (whole(18, 90), [999], "999"),
        (XY.x * 5, [-99.9], "-99.9"),
        (whole(0, 97), [99, 99], None),
        (whole(100, 600), [999, 999], None),
        (whole(-900, 900), [-999], None),
        (whole(-6, 20), [-9, -9], None),
        (whole(1, 5), [5000], None),
        (whole(0, 5) * (whole(0, 3) == 0), [99, 99], None),
    ],
)
def test_a_sentinel_is_usual_and_far_from_the_rest(rest, odd, named):
    text = with_column("z", [*rest[len(odd) :], *odd])
    assert f"na=[{named}]" in refusal(text) if named else load(text).n == N


SURVEY = "who,Q1,q2,Q3_TEXT,Q4,Q*,age\na,1,2,p,,1,30\nb,4,2,q,,2,41\nc,5,1,r,,7,35\n"


def test_patterns_of_columns():
    assert load(SURVEY, columns=["Q*"]).features == ["Q*"]
    plain = SURVEY.replace("Q*", "Q[5]")
    table, line = told(written(plain), columns=["Q*"])
    assert table.features == ["Q1", "Q[5]"] and "Q3_TEXT (text), Q4 (empty)" in line
    assert load(plain, ignore=["Q*", "q*"]).features == ["age"]
    assert load(plain, columns=["A*"]).features == ["age"]
    assert load(plain.replace("q2", "A2"), columns=["A*"]).features == ["A2"]
    assert load(plain, ignore=["*[5]"]).outcomes == ["Q[5]"]
    assert load(plain, columns=["*"], ignore=["Q1"]).features == ["q2", "Q[5]", "age"]
    assert 'no column matches "R*"' in refusal(plain, ignore=["R*"])


def long_table(keys):
    rows = [(c, k, c.upper(), RNG.random(), RNG.random()) for c in "cab" for k in keys]
    frame = pd.DataFrame(rows, columns=["country", "when", "code", "life", "pop"])
    return frame.sample(frac=1, random_state=0)[1:]


@pytest.mark.parametrize(
    "keys",
    [
        [-5, 9, 10, 2001],
        ["h0", "h2", "h12", "h24"],
        ["Jan", "Feb", "Mar", "Dec"],
        ["Monday", "Friday", "Sunday"],
        ["2023-12-31", "2024-01-02", "2024-10-01"],
        ["31/12/2023", "02/01/2024", "01/10/2024"],
        ["0.25mg", "0.5mg", "10mg"],
    ],
)
def test_pivot_agrees_with_pandas(keys):
    frame = long_table(keys)
    wide = frame.pivot(index="country", columns="when", values="life")[keys]
    options = {"id": "country", "pivot": "when", "value": "life"}
    for table in (load(frame.to_csv(index=False), **options), load_value(frame, **options)):
        assert table.features == list(map(str, keys)) and "pop" not in table.columns
        np.testing.assert_array_equal(table.values, wide.loc[list(table.ids)])
        assert list(table.columns["code"]) == [name.upper() for name in table.ids]


@pytest.mark.parametrize(
    ("lines", "options", "part"),
    [
        ("a,1,2\nb,1,3\na,1,4\n", {}, "line 4: who a and t 1 come together a second time"),
        ("a,1,2\nb,,3\n", {}, "line 3, column t: the cell is empty"),
        ("a,1,2\nb,1,x\nc,1,4\n", {}, '"x" is not a number'),
        ("a,1,2\nb,1,-999\nc,1,4\n", {}, "na=[-999]"),
        ("a,1,2\nb,1,3\n", {"value": "t"}, "three different columns"),
        ("a,1,2\nb,1,3\n", {"pivot": None, "value": "v"}, "value= does not apply"),
    ],
)
def test_pivot_refusals(lines, options, part):
    assert part in refusal("who,t,v\n" + lines, **{"pivot": "t"} | options)


def test_pivot_asks_which_column_holds_the_values():
    Path("t.csv").write_text(long_table([1, 2]).to_csv(index=False))
    with pytest.raises(clang_dsl.CdotError, match="add value=, with one of: life, pop"):
        clang_dsl.run('data "t.csv" id=country pivot=when')


def test_a_trimmed_survey_export_is_still_known():
    rows = "".join(f"{300 + 37 * n},R_{n}a,{n % 5 + 1},{n % 3 + 1}\n" for n in range(8))
    assert load(f"Duration (in seconds),ResponseId,Q1,Q2\n{rows}").features == ["Q1", "Q2"]

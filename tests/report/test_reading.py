"""A report as its reader uses it, in Chromium and in Firefox."""

import csv

import numpy as np
import pytest

import clang_dsl
from tests.browser import chromium_page
from tests.firefox import ENTER, LISTENER, firefox
from tests.report.reports import HOSTILE, blobs

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
PAPER = "getComputedStyle(document.querySelector('.stage g > polygon')).fill"
#: Where on the screen the selected object is marked, and whether that is inside the stage.
MARK = """(() => {
  const { stage } = document.querySelector("article").viewer;
  const [box, own] = [stage.onStage(stage.marked.slice(-1)), stage.element.getBoundingClientRect()];
  const isInside = box.x >= 0 && box.y >= 0 && box.right <= own.width && box.bottom <= own.height;
  return { x: own.x + 1 + box.x + box.width / 2, y: own.y + 1 + box.y + box.height / 2, isInside };
})()"""


@pytest.fixture(scope="module")
def browser_page():
    with chromium_page(has_touch=True) as page:
        yield page


@pytest.fixture
def opened(browser_page, folder):
    """Opens the report of a script. It must cause no error and no request."""
    page, faults = browser_page, []
    listeners = {
        "pageerror": faults.append,
        "console": lambda message: faults.append(message.text),
        "request": lambda it: it.url.endswith("/r.html") or faults.append(it.url),
    }

    def open_report(script, width=1300, scheme="light", **parameters):
        clang_dsl.run(script, **parameters).save("r.html")
        page.set_viewport_size({"width": width, "height": 844})
        page.emulate_media(color_scheme=scheme)
        page.goto((folder / "r.html").as_uri())
        page.wait_for_selector(".objects tbody tr")
        return page

    for event, listener in listeners.items():
        page.on(event, listener)
    yield open_report
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


def find(page, name):
    page.fill(".search input", name)
    page.keyboard.press("Enter")
    return page.evaluate(MARK)


def listed(page):
    return page.locator(".objects tbody th").all_text_contents()


def hostile_table():
    table = blobs(len(HOSTILE), 2) | {"name": HOSTILE}
    return table | {HOSTILE[1]: HOSTILE[::-1]}


def test_the_gene_that_the_figure_does_not_name(opened):
    x = blobs(400)
    page = opened("data $x; cluster ward c=3; view heatmap", x=x)
    named = page.locator(".stage text").all_text_contents()
    row = next(row for row in range(100, 400) if f"o{row}" not in named)
    mark = find(page, f"o{row}")
    assert mark["isInside"] and listed(page) == [f"o{row}"]
    page.mouse.move(mark["x"] - 8, mark["y"])
    name, _, cell = page.locator(".tip div").all_text_contents()
    column, value = cell.split()[:2]
    assert (name, float(value)) == (f"o{row}", x[column.removesuffix(":")][row])

    labels = clang_dsl.run("data $x; cluster ward c=3", x=x).labels
    assert page.text_content(".why .home") == f"Cluster {labels[row]}"
    own, mean, _ = page.locator(".why tr:has(th:text-is('ab')) td").all_text_contents()
    assert float(own) == x["ab"][row]
    assert float(mean) == pytest.approx(x["ab"][labels == labels[row]].mean(), rel=0.01)


def test_a_click_selects_in_both_the_figure_and_the_table(opened):
    page = opened("data $x; cluster kmeans c=3; view clusters", x=blobs(45))
    page.click(".stage text:text-is('o31')")
    assert page.text_content(".objects .selected th") == page.text_content(".why h2 span") == "o31"
    page.click(".objects tbody tr:has(th :text-is('o40')) td >> nth=2")
    name, mark = page.locator(".stage text:text-is('o40')").bounding_box(), page.evaluate(MARK)
    assert name["x"] < mark["x"] < name["x"] + name["width"]
    assert name["y"] < mark["y"] < name["y"] + name["height"]

    page.click(".why .link:text-is('15 members')")
    assert len(listed(page)) == 15 and "o40" in listed(page) and "o41" not in listed(page)
    page.keyboard.press("Escape")
    page.click(".stage text:text-is('Cluster 2')")
    assert page.text_content(".card.selected h3 button") == "Cluster 2"
    assert set(page.locator(".objects tbody td:nth-child(2)").all_text_contents()) == {"Cluster 2"}
    page.click(".card >> nth=2")
    assert set(page.locator(".objects tbody td:nth-child(2)").all_text_contents()) == {"Cluster 3"}
    assert page.evaluate("document.querySelector('article').viewer.stage.lit.boxes.length") == 15


def test_the_table_sorts_filters_and_downloads(opened):
    x = blobs(60)
    x["ab"][7] = np.nan
    page = opened("data $x; cluster kmeans c=3", x=x)
    for _ in range(2):
        page.click(".objects thead button:text-is('ab')")
    falling = np.argsort(-x["ab"], kind="stable")
    assert listed(page) == [f"o{row}" for row in falling[:15]]
    page.click("text=Next")
    assert listed(page) == [f"o{row}" for row in falling[15:30]]
    page.fill("[aria-label='Filter by cd']", ">-1")
    with page.expect_download() as download:
        page.click("text=Download CSV")
    with open(download.value.path(), encoding="utf-8-sig") as file:
        rows = [(it["name"], float(it["cd"])) for it in csv.DictReader(file)]
    assert rows == [(f"o{row}", x["cd"][row]) for row in falling if x["cd"][row] > -1]
    assert 0 < len(rows) < 60


def test_by_keyboard_alone(opened):
    page = opened("data $x; cluster kmeans c=3; view scatter", x=blobs(120))
    keys, figure = page.keyboard, page.locator(".stage svg")
    keys.press("/")
    keys.type("o11")
    for key in ("ArrowDown", "Enter"):
        keys.press(key)
    assert page.text_content(".why h2 span") == "o110"
    for key in ("Escape", "Tab", "0"):
        keys.press(key)
    assert page.is_hidden(".why")
    fitted = figure.bounding_box()
    keys.press("+")
    larger = figure.bounding_box()
    keys.press("ArrowLeft")
    assert larger["width"] == pytest.approx(1.5 * fitted["width"], abs=1)
    assert figure.bounding_box()["x"] == pytest.approx(larger["x"] + 60, abs=1)
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):  # past the three tools
        keys.press(key)
    assert page.text_content(".card.selected h3 button") == "Cluster 1"
    page.focus(".objects tbody button >> nth=3")
    keys.press("Enter")
    assert page.evaluate("document.activeElement.textContent") == page.text_content(".why h2 span")


def test_a_pinch_zooms_and_a_drag_follows_no_link(opened):
    page = opened('graph { a [URL="#there"]; a -- b }')
    figure, node = page.locator(".stage svg"), page.locator(".stage text:text-is('a')")
    fitted, start = figure.bounding_box(), node.bounding_box()
    page.mouse.move(start["x"] + 3, start["y"] + 5)
    page.mouse.down()
    page.mouse.move(start["x"] + 53, start["y"] + 5, steps=4)
    page.mouse.up()
    assert figure.bounding_box()["x"] == pytest.approx(fitted["x"] + 50, abs=1)
    assert len(page.context.pages) == 1 and "there" not in page.url

    touch = page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100), ("touchEnd", 0)):
        points = [{"x": 600 + side * reach, "y": 300, "id": side + 1} for side in (-1, 1) if reach]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert figure.bounding_box()["width"] == pytest.approx(2 * fitted["width"], rel=0.03)


def test_a_search_goes_on_to_the_panels_of_other_data(opened):
    page = opened(
        "data iris; cluster kmeans c=3; view scatter as a;"
        "data names; cluster average c=2; view dendrogram as b; view panels [a, b]"
    )
    assert find(page, "pietro")["isInside"]
    assert page.text_content(".tabs [aria-pressed=true]") == "Panel b"
    assert page.locator(".card:visible").count() == 2


@pytest.mark.parametrize(("scheme", "paper"), [("light", "255, 255, 255"), ("dark", "20, 24, 29")])
def test_hostile_text_stays_text_on_a_phone(opened, scheme, paper):
    script = "data $x id=name; cluster kmeans c=2 names=[$a, $b]; view clusters; label=$a"
    page = opened(script, 390, scheme, x=hostile_table(), a=HOSTILE[0], b=HOSTILE[10])
    assert page.title() == page.text_content("h1") == HOSTILE[0]
    assert listed(page) == HOSTILE and page.evaluate(PAPER) == f"rgb({paper})"
    for name in HOSTILE[scheme == "dark" :: 2]:
        assert find(page, name)["isInside"]
        assert page.text_content(".why h2 span") == name
        assert page.evaluate(OVERFLOW) == 0
    assert page.locator("img").count() == 0
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.click("text=Download CSV")
    download.value.save_as("back.csv")
    again = clang_dsl.run('data "back.csv" id=name columns=[ab, cd]; cluster kmeans c=2')
    assert again.ids == HOSTILE and "'=SUM" in download.value.path().read_text("utf-8")


def test_a_hundred_thousand_rows(opened, folder):
    page = opened("data $x; cluster kmeans c=3; view heatmap", x=blobs(100_000))
    assert (folder / "r.html").stat().st_size < 10_000_000
    assert find(page, "o98765")["isInside"]
    assert "pools it" in page.text_content(".why .remark")


def test_in_firefox(folder):
    script = "data $x id=name; cluster kmeans c=2; view heatmap"
    html = clang_dsl.run(script, x=hostile_table()).render("html").decode()
    (folder / "r.html").write_text(html.replace("<meta http", f"{LISTENER}<meta http", 1), "utf-8")
    # Its window cannot be as narrow as a phone.
    frame = '<!doctype html><iframe src="r.html" width="390" height="700"></iframe>'
    (folder / "phone.html").write_text(frame)
    with firefox(folder / "profile", dark=True) as browser:
        browser.call("Navigate", url=(folder / "phone.html").as_uri())
        browser.call("SwitchToFrame", id=0)
        browser.wait_for("Boolean(document.querySelector('.objects tbody tr'))")
        search = browser.element(".search input")
        browser.call("ElementSendKeys", id=search, text=f"</script><{ENTER}")
        assert browser.evaluate("document.querySelector('.why h2 span').textContent") == HOSTILE[2]
        assert browser.evaluate(MARK)["isInside"]
        browser.call("ElementClick", id=browser.element(".card"))
        assert browser.evaluate("document.querySelectorAll('.card.selected').length") == 1
        assert browser.evaluate(OVERFLOW) == 0 and browser.evaluate("innerWidth") == 390
        assert browser.evaluate(PAPER) == "rgb(20, 24, 29)"
        assert browser.evaluate("performance.getEntriesByType('resource').length") == 0
        assert browser.evaluate("faults") == []
        # The listener would have heard of an error.
        browser.evaluate("document.querySelector('article').viewer.table = null")
        browser.call("ElementClick", id=browser.element(".card"))
        assert "TypeError" in browser.evaluate("faults.join()")

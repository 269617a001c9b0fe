"""The size of an HTML report of many rows, and the processor time that it takes Chromium.

Run it with `python -m benchmarks.report`.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import clang_dsl

ROWS, COLUMNS, CLUSTERS = 100_000, 12, 6
VIEWS = ("scatter map=pca", "heatmap", "lines")
SOUGHT = "C060316"


def table():
    rng = np.random.default_rng(1)
    centres = rng.normal(0, 4, (CLUSTERS, COLUMNS))
    values = centres[rng.integers(CLUSTERS, size=ROWS)] + rng.normal(size=(ROWS, COLUMNS))
    ids = [f"C{number:06d}" for number in rng.permutation(ROWS)]
    return {"customer": ids} | {f"f{at}": column for at, column in enumerate(values.T)}


def seconds_in(browser, path):
    """To open the page, and for each letter of a search until it is painted."""
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def clock():
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(it["value"] for it in metrics if it["name"] == "ThreadTime")

    page.goto(path.as_uri())
    page.wait_for_selector(".objects tbody tr")
    page.focus(".search input")
    times = [clock()]
    for letter in SOUGHT:
        page.keyboard.type(letter)
        times.append(clock())
    page.close()
    return times[0], np.diff(times)


def main():
    data = table()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for view in VIEWS:
            path = Path(folder, "report.html")
            clang_dsl.run(f"data $x; cluster kmeans c={CLUSTERS}; view {view}", x=data).save(path)
            opening, letters = seconds_in(browser, path)
            print(
                f"{view}: {path.stat().st_size / 1e6:.1f} MB, opens in {opening:.1f} s;"
                f" a letter takes {np.median(letters):.2f} s, and at most {letters.max():.2f} s"
            )
        browser.close()


if __name__ == "__main__":
    main()

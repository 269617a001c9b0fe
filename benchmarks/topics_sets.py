"""Builds labelled corpora for `topics.py`, as NAME.csv with the columns text and label.

    python -m benchmarks.topics_sets FOLDER

The texts have other licences, so FOLDER must lie outside the project. It needs Debian's apt, which
fetches package descriptions and collections of quotations, and the `peers` group, for docstrings.
"""

from __future__ import annotations

import ast
import csv
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

QUOTATIONS = ("fortunes", "fortunes-de", "fortunes-es", "fortunes-ru")
SECTIONS = "games sound fonts mail database graphics math hamradio"
OTHER_SECTIONS = "video editors electronics kernel httpd tex vcs science"
MODULES = "scipy.signal scipy.stats scipy.linalg sklearn.metrics networkx.algorithms pandas.core"
OTHER_MODULES = (
    "scipy.optimize scipy.special numpy.polynomial sklearn.linear_model dask.array Bio.PDB"
)

Labelled = Iterator[tuple[str, str]]


def fetch(folder: Path) -> None:
    (folder / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-qq", f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}/cache"]
    subprocess.run([*apt, "update", "-oAcquire::Languages=en,de,fr,ja"], check=True)
    subprocess.run([*apt, "download", *QUOTATIONS], check=True, cwd=folder)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, folder / "unpacked"], check=True)


@cache
def index(folder: Path, name: str) -> list[str]:
    largest = max(folder.glob(f"lists/*_{name}*"), key=lambda path: path.stat().st_size)
    text = subprocess.check_output(["/usr/lib/apt/apt-helper", "cat-file", largest])
    return text.decode().strip().split("\n\n")


def field(record: str, name: str) -> str:
    found = re.search(rf"^{name}: (.*(?:\n .*)*)", record, re.MULTILINE)
    return found[1] if found else ""


@cache
def sections_of(folder: Path) -> dict[str, str]:
    """One package for each source, since its siblings repeat most of its description."""
    first = {}
    for record in index(folder, "Packages"):
        name = field(record, "Package")
        first.setdefault((field(record, "Source") or name).split()[0], (name, record))
    return {name: field(record, "Section") for name, record in first.values()}


def descriptions(folder: Path, sections: str, language: str, *, whole: bool) -> Labelled:
    for record in index(folder, f"Translation-{language}"):
        section = sections_of(folder).get(record.partition("\n")[0].removeprefix("Package: "))
        if section in sections.split():
            text = field(record, f"Description-{language}").replace("\n .\n", "\n")
            yield text if whole else text.partition("\n")[0], section


def quotations(folder: Path, pattern: str, names: str) -> Labelled:
    for name in names.split():
        path = folder / "unpacked/usr/share/games/fortunes" / pattern.format(name)
        for text in path.read_text(errors="replace").split("\n%\n"):
            if len(text) < 500:
                yield text, name


def docstrings(modules: str) -> Labelled:
    for module in modules.split():
        for path in sorted(Path(find_spec(module).origin).parent.rglob("*.py")):
            for node in () if "tests" in path.parts else ast.walk(ast.parse(path.read_bytes())):
                is_documented = isinstance(node, ast.FunctionDef | ast.ClassDef)
                if is_documented and 300 < len(text := ast.get_docstring(node) or "") < 1500:
                    yield text, module


def corpora(folder: Path) -> dict[str, tuple[Labelled, int]]:
    """Each with the most texts of one class. Five were tuned on; the rest are held out."""
    english = "startrek food law sports linux medicine love education"
    german = "fussball ms regeln letzteworte namen warmduscher wusstensie"
    spanish = "amistad arte ciencia familia informatica libertad poder verdad"
    russian = "war wealth book friendship programming education truth time"
    return {
        "lines": (descriptions(folder, SECTIONS, "en", whole=False), 150),
        "quotations": (quotations(folder, "{}", english), 150),
        "docstrings": (docstrings(MODULES), 100),
        "german quotations": (quotations(folder, "de/{}", german), 150),
        "german descriptions": (descriptions(folder, SECTIONS, "de", whole=True), 150),
        "other lines": (descriptions(folder, OTHER_SECTIONS, "en", whole=False), 150),
        "descriptions": (descriptions(folder, OTHER_SECTIONS, "en", whole=True), 120),
        "other docstrings": (docstrings(OTHER_MODULES), 100),
        "french descriptions": (descriptions(folder, OTHER_SECTIONS, "fr", whole=True), 150),
        "spanish quotations": (quotations(folder, "es/{}.fortunes", spanish), 150),
        "russian quotations": (quotations(folder, "ru/{}", russian), 150),
    }


def write(path: Path, labelled: Labelled, most: int) -> None:
    rng, classes = random.Random(0), defaultdict(list)
    for text, label in {" ".join(text.split()): label for text, label in labelled}.items():
        classes[label] += [text] if len(text) > 10 else []
    rows = [(it, k) for k, own in classes.items() for it in rng.sample(own, min(most, len(own)))]
    rng.shuffle(rows)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    print(f"{path.stem}: {len(rows)} texts in {len(classes)} classes", flush=True)


if __name__ == "__main__":
    home = Path(sys.argv[1]).resolve()
    if not (home / "lists").exists():
        fetch(home)
    for name, (labelled, most) in corpora(home).items():
        write(home / f"{name}.csv", labelled, most)

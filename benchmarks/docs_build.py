"""What 50 small figures add to a Sphinx and a MkDocs build: the first, and an unchanged one."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

PAGES = 10
SCRIPTS = [
    'data "points.csv"; cluster kmeans c=3 seed={seed}',
    "data iris; cluster kmeans c=3 seed={seed}; report scores",
    "data names; cluster average c=3 seed={seed}",
    "data karate; cluster leiden seed={seed}",
    "a{seed} -> b; b -> c; c -> a{seed}",
]
BUILDS = {
    "Sphinx": ["sphinx-build", "-q", "docs", "site"],
    "MkDocs": ["mkdocs", "build", "-q"],
}


def write_site(folder, with_figures):
    """Without figures, the site has neither the blocks nor the extension."""
    docs = folder / "docs"
    docs.mkdir()
    extensions = ["myst_parser", *["clang_dsl.embed.sphinx"] * with_figures]
    (docs / "conf.py").write_text(f"extensions = {extensions}\n")
    (folder / "mkdocs.yml").write_text(f"site_name: Site\nplugins: {['cdot'] * with_figures}\n")
    (docs / "index.md").write_text("# Site\n")
    rows = "".join(f"p{row},{row % 3 * 9 + row / 20},{row % 7}\n" for row in range(60))
    (docs / "points.csv").write_text(f"name,x,y\n{rows}")
    for page in range(PAGES):
        blocks = "".join(f"```cdot\n{it.format(seed=page)}\n```\n\n" for it in SCRIPTS)
        text = f"---\norphan: true\n---\n# Page {page}\n\n{blocks * with_figures}"
        (docs / f"page{page}.md").write_text(text)


def build_twice(command, with_figures):
    with tempfile.TemporaryDirectory() as folder:
        write_site(Path(folder), with_figures)
        environment = os.environ | {"XDG_CACHE_HOME": f"{folder}/cache"}
        seconds = []
        for _ in range(2):
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, env=environment, check=True)
            seconds.append(time.perf_counter() - start)
        return seconds


def main():
    print(f"seconds added by {PAGES * len(SCRIPTS)} figures; the targets are 10 and 1")
    for host, command in BUILDS.items():
        (bare, bare_again), (full, full_again) = (build_twice(command, it) for it in (False, True))
        print(f"{host}: first build {full - bare:+.1f}, rebuild {full_again - bare_again:+.1f}")


if __name__ == "__main__":
    main()

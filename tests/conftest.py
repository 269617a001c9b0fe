import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder with `data/` and `dot-corpus/`, which have other licences and live elsewhere."""
    folder = os.environ.get("CDOT_REFERENCE_DATA")
    if not folder:
        pytest.skip("CDOT_REFERENCE_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder, so that no test leaves a file in the project."""
    monkeypatch.chdir(tmp_path)
    return tmp_path

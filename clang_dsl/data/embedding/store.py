"""Where text models are kept. Only `download` reaches the network, and no script calls it."""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from clang_dsl import user_cache
from clang_dsl.errors import CdotError
from clang_dsl.host import Host, locate

HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    name: str  # as the user wrote it
    network: Path
    tokenizer: Path


def find(name: str, host: Host, folder: Path) -> ModelFiles:
    """The model in the folder `name`, from a script in `folder`; or else the one downloaded."""
    own = locate(folder, name)
    if not HUB_NAME.fullmatch(name):
        host.confine(own)  # or the error would tell which folders exist
    if own.is_dir():
        network = next((own / it for it in NETWORKS if (own / it).exists()), own / NETWORKS[-1])
        return ModelFiles(name, host.admit(network), host.admit(own / TOKENIZER))
    if not HUB_NAME.fullmatch(name):
        hint = f'model= takes a name such as "owner/model", or a folder with {_CONTENT}'
        raise CdotError(f'there is no folder "{name}"', hints=[hint])
    if (files := _downloaded(name)) is None:
        hints = [f"download it once, with: cdot model get {name}", "or name a folder in model="]
        raise CdotError(f"the text model {name} is not on this machine", hints=hints)
    return files


def download(name: str) -> ModelFiles:
    if not HUB_NAME.fullmatch(name):
        raise CdotError(f'"{name}" is no name of a model', hints=['a name reads "owner/model"'])
    hub = library("huggingface_hub")
    try:
        hub.snapshot_download(name, local_dir=_home(name), allow_patterns=[TOKENIZER, *NETWORKS])
    except Exception as error:  # the client passes on those of whichever HTTP library it uses
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        hints = ["check the name and the connection", f"model= also takes a folder with {_CONTENT}"]
        raise CdotError(f"cannot download {name}: {cause}", hints=hints) from None
    if (files := _downloaded(name)) is None:
        hints = ["cdot runs models in ONNX format, such as those under Xenova/"]
        raise CdotError(f"the download of {name} did not give {_CONTENT}", hints=hints)
    return files


def library(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        hints = ["install it with: pip install 'clang-dsl[semantic]'"]
        raise CdotError(
            f"text models need {name}, from the extra `semantic`", hints=hints
        ) from None


_CONTENT = f"{NETWORKS[-1]} and {TOKENIZER}"


def _home(name: str) -> Path:
    return user_cache.folder() / "models" / name


def _downloaded(name: str) -> ModelFiles | None:
    home = _home(name)
    found = (ModelFiles(name, home / it, home / TOKENIZER) for it in NETWORKS)
    return next((it for it in found if it.network.is_file() and it.tokenizer.is_file()), None)

"""Texts with known topics, and a toy text model that needs no network."""

import json

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

TOPICS = [
    "brake pedal saddle chain tyre helmet frame spoke".split(),
    "flour yeast dough oven crust butter sugar loaf".split(),
    "comet orbit planet moon galaxy telescope star probe".split(),
]
GRAMMAR = "the and of with is it was for".split()
VOCABULARY = ["[UNK]", "[CLS]", "[SEP]", *GRAMMAR, *(word for it in TOPICS for word in it)]


def texts(n, seed=0):
    rng, labels = np.random.default_rng(seed), np.arange(n) % 3
    chosen = ([*rng.choice(TOPICS[it], 6), *rng.choice(GRAMMAR, 8)] for it in labels)
    return [" ".join(rng.permutation(words)) for words in chosen], labels


def toy_model(folder, seed=0):
    """A table with a vector for each word, where those of one topic lie close. Gives the table."""
    pytest.importorskip("onnxruntime")  # it has no build for the newest Python
    rng = np.random.default_rng(seed)
    table = rng.normal(0, 0.3, (len(VOCABULARY), 24)).astype(np.float32)
    table[-24:] += np.repeat(rng.normal(0, 1, (3, 24)), 8, axis=0)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "toy",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "length"])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["texts", "length", 24])],
        [numpy_helper.from_array(table, "table")],
    )
    network = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    tokenizer = {
        "version": "1.0",
        "truncation": {
            "direction": "Right",
            "max_length": 8,
            "strategy": "LongestFirst",
            "stride": 0,
        },
        "added_tokens": [
            {"id": at, "content": it, "special": True, **flags}
            for at, it in enumerate(VOCABULARY[:3])
        ],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordLevel",
            "unk_token": "[UNK]",
            "vocab": {word: at for at, word in enumerate(VOCABULARY)},
        },
    }
    folder.mkdir(exist_ok=True)
    (folder / "model.onnx").write_bytes(network.SerializeToString())
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return table

"""Tiny encoders with random weights, laid out as the hub's are."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, processors

from polyseme.lexicon.default import open_lexicon
from polyseme.model.conversion import LINEARS, NORMS

WIDTH, HEADS, LAYERS = 64, 4, 2


def write_encoder(folder, kind):
    """`kind` is `bert` or `roberta`. Returns the tensors, without RoBERTa's prefix."""
    folder.mkdir(exist_ok=True)
    definitions = open_lexicon().definitions
    texts = [definitions[number] for number in range(0, 100_000, 50)]
    if kind == "bert":
        tokenizer = BertWordPieceTokenizer()
        tokenizer.train_from_iterator(texts, 2000, show_progress=False)
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    else:
        tokenizer = ByteLevelBPETokenizer()
        tokenizer.train_from_iterator(
            texts, 1500, special_tokens=["<s>", "<pad>", "</s>"], show_progress=False
        )
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.save(str(folder / "tokenizer.json"))

    config = {
        "model_type": kind, "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": 2 * WIDTH,
        "num_attention_heads": HEADS, "num_hidden_layers": LAYERS, "layer_norm_eps": 1e-5, "pad_token_id": 1,
        "vocab_size": tokenizer.get_vocab_size(), "max_position_embeddings": 200, "type_vocab_size": 1,
    }  # fmt: skip
    (folder / "config.json").write_text(json.dumps(config))
    tensors = _tensors(config["vocab_size"])
    prefix = "roberta." if kind == "roberta" else ""
    save_file({prefix + name: array for name, array in tensors.items()}, folder / "model.safetensors")
    return tensors


def _tensors(pieces):
    draw = np.random.default_rng(0)
    shapes = {
        "embeddings.word_embeddings.weight": (pieces, WIDTH),
        "embeddings.position_embeddings.weight": (200, WIDTH),
        "embeddings.token_type_embeddings.weight": (1, WIDTH),
    }
    norms = ["embeddings.LayerNorm"]
    oblong = {"intermediate.dense": (2 * WIDTH, WIDTH), "output.dense": (WIDTH, 2 * WIDTH)}
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.{name}" for name in NORMS.values()]
        for name in (part for parts in LINEARS.values() for part in parts):
            shape = oblong.get(name, (WIDTH, WIDTH))
            shapes |= {f"{layer}.{name}.weight": shape, f"{layer}.{name}.bias": shape[:1]}
    tensors = {name: draw.normal(0, 0.12, shape) for name, shape in shapes.items()}
    for name in norms:
        tensors |= {
            f"{name}.weight": draw.uniform(0.5, 1.5, WIDTH),
            f"{name}.bias": draw.normal(0, 0.1, WIDTH),
        }
    return {name: array.astype(np.float32) for name, array in tensors.items()}

"""An encoder's `tokenizer.json`, packed once, and the library that then splits a run of characters with it."""

import base64
import json
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import DataError
from polyseme.storage.columns import Arrays

Split = Callable[[str], list[tuple[int, tuple[int, int]]]]
"""From characters with no space among them to each piece's id and offsets."""


def packed_vocabulary(path: Path, rows: int) -> Arrays:
    """`rows` is the size of the encoder's table of pieces, which may be padded a little."""
    import tokenizers

    try:
        tokenizer = tokenizers.Tokenizer.from_file(str(path))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        start, end = tokenizer.encode("").ids
        if not 0.9 * rows <= tokenizer.get_vocab_size() <= rows:
            raise ValueError(f"it has {tokenizer.get_vocab_size():,} pieces, and the encoder {rows:,}")
    except Exception as error:  # The library raises plain exceptions.
        raise DataError(
            f"{path} is not this encoder's tokenizer ({error}). Copy it again from the encoder's page."
        ) from error
    fields = json.loads(path.read_bytes())
    if (fields.get("normalizer") or {}).get("type") == "Precompiled":
        name, content = "sentencepiece", _sentencepiece_model(fields)
    else:
        name, content = "tokenizers", tokenizer.to_str().encode()
    return {name: np.frombuffer(content, np.uint8), "boundaries": np.array([start, end])}


def splitter(arrays: Mapping[str, np.ndarray]) -> Split:
    """Punctuation is read as if no space stood before it, so that `word ,` gives the pieces of `word,`."""
    if "sentencepiece" in arrays:
        return _sentencepiece_splitter(arrays["sentencepiece"].tobytes())
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_buffer(arrays["tokenizers"].tobytes())
    tokenizer.encode_special_tokens = True  # A typed `<s>` is only text.

    def split(run: str) -> list[tuple[int, tuple[int, int]]]:
        space = "" if run[0] in ".,;:!?)]" else " "
        encoded = tokenizer.encode(space + run, add_special_tokens=False)
        offsets = ((max(start - len(space), 0), end - len(space)) for start, end in encoded.offsets)
        return list(zip(encoded.ids, offsets, strict=True))

    return split


def _sentencepiece_splitter(model: bytes) -> Split:
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_proto=model)
    space = processor.piece_to_id("▁")

    def split(run: str) -> list[tuple[int, tuple[int, int]]]:
        encoded = processor.encode(run, return_type="offset_mapping")
        pieces = list(zip(encoded["ids"], encoded["offsets"], strict=True))
        spaced = len(pieces) > 1 and pieces[0][0] == space and unicodedata.category(run[0])[0] == "P"
        return pieces[1:] if spaced else pieces

    return split


def _sentencepiece_model(fields: dict[str, Any]) -> bytes:
    """SentencePiece loads XLM-R's vocabulary in a quarter of the memory that `tokenizers` takes."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    model, kinds = ModelProto(), ModelProto.SentencePiece
    special = {token["id"]: kinds.CONTROL for token in fields["added_tokens"]}
    special[fields["model"]["unk_id"]] = kinds.UNKNOWN
    for number, (piece, score) in enumerate(fields["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=special.get(number, kinds.NORMAL))
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(
        fields["normalizer"]["precompiled_charsmap"]
    )
    return model.SerializeToString()

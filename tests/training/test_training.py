"""Training from end to end, on tiny encoders with different vocabularies."""

import numpy as np
import pytest
from miniature import write_encoder
from outside import need_extra

need_extra("train", "torch")

import torch  # noqa: E402

from polyseme import OptionError, Tagger  # noqa: E402
from polyseme.model.conversion import convert  # noqa: E402
from polyseme.model.folder import SHIPPED  # noqa: E402
from polyseme.model.onnx_graphs import encoder_graph  # noqa: E402
from polyseme.model.pretrained import Pretrained  # noqa: E402
from polyseme.model.transformer import Encoder  # noqa: E402
from polyseme.storage.bundle import Bundle  # noqa: E402
from training.cache import Cache  # noqa: E402
from training.encoding import embedded  # noqa: E402
from training.layers import Layer  # noqa: E402
from training.recipe import Network, Recipe  # noqa: E402
from training.run import Run, train  # noqa: E402

STEPS = [
    "senses",
    "large",
    "small",
    "large-definitions",
    "small-definitions",
    "fusion",
    "large-fusion",
    "teaching",
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    networks = []
    for kind in ("roberta", "bert"):
        write_encoder(folder / kind, kind)
        networks.append(Network(str(folder / kind), [1, 2], epochs=2, hidden=32))
    recipe = Recipe(*networks, STEPS, base="joint", one_text_in=50, europarl=False)
    train(recipe, folder / "models", folder / "work")
    return recipe, folder


@pytest.mark.parametrize("name", ["joint", "joint-large"])
def test_a_trained_folder_tags(trained, name):
    tagger = Tagger("en", model=trained[1] / "models" / name)
    words = tagger.tag("The government built new schools for the children.").words
    assert [word.lemma for word in words if word.sense] == ["government", "build", "new", "school", "child"]
    assert sum(candidate.score for candidate in words[1].candidates) == pytest.approx(1)
    assert tagger.model.weights.meta["senses"] == tagger.model.senses.checksum


def test_a_second_run_computes_nothing_and_gives_the_same_files(trained, monkeypatch):
    recipe, folder = trained
    monkeypatch.setattr(Run, "networks", None)
    train(recipe, folder / "again", folder / "work")
    first, second = (
        {path.relative_to(root): path.read_bytes() for path in root.rglob("*.*")}
        for root in (folder / "models", folder / "again")
    )
    assert first == second and len(first) == 9


def test_other_data_is_never_answered_from_the_cache(trained, monkeypatch):
    recipe, folder = trained
    monkeypatch.setattr(Run, "networks", property(lambda _: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        train(recipe._replace(one_text_in=51), folder / "other", folder / "work")
    assert not (folder / "other").exists()


def test_a_cache_goes_by_the_content_of_its_inputs(tmp_path):
    def kept(array, value):
        return Cache(tmp_path).bundle("sum", [array], lambda: Bundle({}, {"value": value})).meta["value"]

    changed = np.arange(5000)
    changed[2500] = 0
    assert [kept(np.arange(5000), 1), kept(np.arange(5000), 2), kept(changed, 3)] == [1, 1, 3]


def test_the_package_is_never_overwritten(trained):
    with pytest.raises(OptionError, match="inside the installed package"):
        train(trained[0], SHIPPED, trained[1] / "work")


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_pytorch_and_onnx_agree_with_each_other_and_with_the_reference(tmp_path, kind):
    from transformers import AutoModel

    tensors = write_encoder(tmp_path, kind)
    encoder = Pretrained.from_files(str(tmp_path), "main", [2])
    pieces = np.random.default_rng(0).integers(5, 500, size=(3, 17))
    torch.manual_seed(0)
    layers = torch.nn.Sequential(*(Layer(encoder, tensors, number, rank=2) for number in (1, 2)))

    @torch.no_grad()
    def both():
        arrays = convert(encoder, tensors, layers[0].lora() | layers[1].lora())
        by_onnx = Encoder(encoder_graph(encoder, arrays), arrays).states(list(pieces))
        return layers(torch.from_numpy(embedded(arrays, pieces)).bfloat16()).float().numpy(), by_onnx

    reference = AutoModel.from_pretrained(tmp_path)(torch.tensor(pieces)).last_hidden_state.detach().numpy()
    assert all(np.abs(states - reference).mean() < 0.02 for states in both())
    for layer in layers:
        for matrix in layer.lora_up.values():
            torch.nn.init.normal_(matrix, std=0.3)
    by_torch, by_onnx = both()
    assert np.abs(by_torch - by_onnx).mean() < 0.02 < 0.1 < np.abs(by_onnx - reference).mean()

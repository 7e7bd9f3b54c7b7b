"""What a run trains, and on how much, as a TOML file states it."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import OptionError
from polyseme.model.pretrained import Pretrained

SHIPPED = Path(__file__).with_name("recipe.toml")


class Network(NamedTuple):
    encoder: str
    """A repository of the Hugging Face hub, or the absolute path of a folder."""
    output_layers: list[int]
    epochs: int
    revision: str = "main"
    hidden: int = 1024
    """The width of the head's hidden layer."""
    english_examples: bool = True
    """Whether it compares English words with the dictionary's sentences, which each user's machine must then read."""

    def pretrained(self) -> Pretrained:
        return Pretrained.from_files(self.encoder, self.revision, self.output_layers)


class Recipe(NamedTuple):
    teacher: Network
    """Stays frozen under its head, and becomes `joint-large`."""
    student: Network
    """Is tuned by LoRA, and becomes `joint`. It also reads the definitions."""
    steps: list[str] | None = None
    """By default, all."""
    base: str | None = None
    """The shipped model that supplies the files of the steps that are left out."""
    one_text_in: int = 1
    """Above 1, the run is a trial on a sample of SemCor and of WordNet's examples, with the default lexicon."""
    europarl: bool = True
    """Whether the student also learns from the teacher's outputs on Europarl."""

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            fields = tomllib.loads(path.read_text("utf-8-sig"))
            return cls(Network(**fields.pop("teacher")), Network(**fields.pop("student")), **fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise OptionError(f"{path} is no recipe ({error}). Start from a copy of {SHIPPED}.") from error

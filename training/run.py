"""The steps of training in order. Each returns files, which are gathered in two model folders."""

import json
import shutil
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from polyseme.errors import OptionError
from polyseme.model.folder import FORMAT, MANIFEST, Model
from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle
from training import ants, graph, joint, mining, paths, teaching, translation
from training.cache import PACKAGE, Cache, code_digest, files_digest
from training.ensemble import Sources
from training.models import Networks
from training.recipe import Recipe
from training.semcor import SemCor

STUDENT, TEACHER = "joint", "joint-large"
Content = Bundle | dict[str, Any]


class Run:
    def __init__(self, recipe: Recipe, work: Path, gold: Path | None, corpora: Path | None = None) -> None:
        self.recipe, self.gold, self.cache = recipe, gold, Cache(work)
        self.semcor = SemCor(self.cache, recipe.one_text_in)
        self.sources = Sources(self.semcor, corpora, gold)
        self.folder = work / "unfinished"
        self._fixed_inputs = (
            code_digest(),
            recipe._replace(steps=None),
            self.semcor.lexicon.fingerprint,
            *(
                root and files_digest(path for path in root.rglob("*") if path.is_file())
                for root in (gold, corpora)
            ),
        )

    @cached_property
    def networks(self) -> Networks:
        return Networks(self.recipe, self.semcor, self.gold, self.cache, self._fixed_inputs)

    def model(self, name: str = STUDENT) -> Model:
        return Model.load(self.folder / name)

    def begin(self, start: Path | None) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        if start:
            shutil.copytree(start, self.folder)
            return
        for name, network in ((STUDENT, self.recipe.student), (TEACHER, self.recipe.teacher)):
            (self.folder / name).mkdir(parents=True)
            manifest = {"format": FORMAT, "base": self.recipe.base, "encoder": network.pretrained()._asdict()}
            (self.folder / name / MANIFEST).write_text(_as_json(manifest))

    def step(self, name: str) -> None:
        """A step can read the recipe, the data and the folders as they stand, so all those are its cache's key."""
        models, file, make = STEPS[name]

        def build() -> Bundle:
            content = make(self)
            # As text, since a bundle sorts its keys, and the order of a sum decides its last digits.
            return content if isinstance(content, Bundle) else Bundle({}, {"json": _as_json(content)})

        state = [self.model(model).fingerprint() for model in (STUDENT, TEACHER)]
        made = self.cache.bundle(f"step-{name}", (*self._fixed_inputs, state), build)
        for model in models:
            if "json" in made.meta:
                (self.folder / model / f"{file}.json").write_text(made.meta["json"])
            else:
                bundle.save(self.folder / model / f"{file}.safetensors", made)

    def require_gold(self) -> Path:
        if not self.gold:
            raise OptionError(
                "This step needs the public sets, to leave their words out. Name their folder, or leave the step out."
            )
        return self.gold


def _as_json(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=1) + "\n"


def _fusion(run: Run, name: str, mined: bool = True) -> Content:
    network = run.recipe.student if name == STUDENT else run.recipe.teacher
    return joint.fit_fusion(run.model(name), run.sources, mined, network.english_examples)


BOTH = (STUDENT, TEACHER)
STEPS: dict[str, tuple[tuple[str, ...], str, Callable[[Run], Content]]] = {
    "sources": (BOTH, "paths", lambda run: paths.tune(run.semcor, None)),
    "senses": (BOTH, "senses", lambda run: run.networks.senses()),
    "large": ((TEACHER,), "weights", lambda run: run.networks.teacher(run.model().senses.checksum)),
    "small": ((STUDENT,), "weights", lambda run: run.networks.student(run.model().senses.checksum)),
    "large-definitions": (
        (TEACHER,),
        "weights",
        lambda run: joint.with_definition_map(run.model(TEACHER), run.semcor),
    ),
    "small-definitions": (
        (STUDENT,),
        "weights",
        lambda run: joint.with_definition_map(run.model(), run.semcor),
    ),
    "first-fusion": ((STUDENT,), "fusion", lambda run: _fusion(run, STUDENT, mined=False)),
    "mining": (BOTH, "edges", lambda run: mining.mine(run.model(), run.semcor, run.cache)),
    "paths": (BOTH, "paths", lambda run: paths.tune(run.semcor, run.model().edges)),
    "graph": (BOTH, "graph", lambda run: graph.tune(run.model(), run.sources)),
    "fusion": ((STUDENT,), "fusion", lambda run: _fusion(run, STUDENT)),
    "large-fusion": ((TEACHER,), "fusion", lambda run: _fusion(run, TEACHER)),
    "teaching": ((STUDENT,), "teaching", lambda run: teaching.tune(run.model(), run.semcor)),
    "large-teaching": ((TEACHER,), "teaching", lambda run: teaching.tune(run.model(TEACHER), run.semcor)),
    "ants": (BOTH, "ants", lambda run: ants.tune(run.semcor, run.cache)),
    "translation": (
        BOTH,
        "translation",
        lambda run: translation.tune(run.model(), run.require_gold(), run.cache),
    ),
}
"""For each step: the models that get its file, the file's name, and what makes it."""


def train(
    recipe: Recipe,
    output: Path,
    work: Path,
    gold: Path | None = None,
    start: Path | None = None,
    corpora: Path | None = None,
) -> None:
    """`output` gets the two models only when every step is done."""
    if unknown := set(recipe.steps or ()) - set(STEPS):
        raise OptionError(f"There is no step {min(unknown)!r}. Choose from: {', '.join(STEPS)}.")
    if output.resolve().is_relative_to(PACKAGE.resolve()):
        raise OptionError("--output is inside the installed package. Give a folder of your own.")
    for folder in (output / name for name in BOTH):
        if folder.exists() and not (folder / MANIFEST).exists():
            raise OptionError(f"{folder} exists and is no model. Give another --output.")
    run = Run(recipe, work, gold, corpora)
    if "translation" in (recipe.steps or STEPS):
        run.require_gold()
    run.begin(start)
    for name in STEPS:
        if name in (recipe.steps or STEPS):
            print(f"== {name}", flush=True)
            run.step(name)
    for name in BOTH:
        # An earlier model's files would hide the base's.
        for earlier in (path for _, file, _ in STEPS.values() for path in output.glob(f"{name}/{file}.*")):
            if earlier.suffix in (".json", ".safetensors"):
                earlier.unlink()
        shutil.copytree(run.folder / name, output / name, dirs_exist_ok=True)

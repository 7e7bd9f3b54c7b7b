"""`polyseme explain`: why each word got its sense."""

import sys
from typing import Annotated

from polyseme.apps.commands.groups import with_groups
from polyseme.apps.options import AsJson, InputOptions, TaggerOptions, option
from polyseme.errors import InputError


@with_groups
def explain(
    source: InputOptions,
    settings: TaggerOptions,
    word: Annotated[str | None, option("WORD", "Explain only this word, as written or as a lemma.")] = None,
    top: Annotated[int, option("K", "How many senses to show for a word.", min=1)] = 4,
    terms: Annotated[int, option("N", "How many rows of LScore to show. JSON has them all.", min=1)] = 8,
    as_json: AsJson = False,
) -> None:
    """Show each voice's share, LScore with each translation's weight, and the strongest paths."""
    from polyseme.formats import explanations

    entries = source.entries(settings.lang)
    tagger = settings.tagger()
    shown = 0
    for _, explained in source.results(tagger, entries, lambda passages: map(tagger.explain, passages)):
        for explanation in explained:
            found = explanation.word
            if word is None or word.casefold() in (found.text.casefold(), found.lemma.casefold()):
                shown += 1
                sys.stdout.write(
                    explanations.as_json(explanation)
                    if as_json
                    else explanations.as_text(explanation, top, terms)
                )
    if word and not shown:
        raise InputError(f"No word {word!r} with senses is in the text. `polyseme tag` lists its words.")

"""`polyseme tag`: text in, senses out."""

import os
import sys

from polyseme.apps.commands.groups import with_groups
from polyseme.apps.options import InputOptions, OutputOptions, TaggerOptions


@with_groups
def tag(source: InputOptions, settings: TaggerOptions, output: OutputOptions) -> None:
    """Give each word of a text its WordNet sense."""
    # Unlike `Path.is_file`, this doesn't raise for a text that is too long to be a name.
    if source.text and os.path.isfile(source.text):  # noqa: PTH113
        print(f"Tagging the words {source.text!r}. To tag that file, put --input before it.", file=sys.stderr)
    entries = source.entries(settings.lang)
    with output.open([*source.files, *settings.files]) as stream:
        tagger = settings.tagger(output.top)
        output.write(stream, source.results(tagger, entries), tagger)

"""Running a file's entries through a tagger, so that an error says where in the file it arose."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar, cast

from polyseme.document import Document, Passage
from polyseme.errors import InputError, OptionError, PolysemeError
from polyseme.formats.entry import Entry
from polyseme.lexicon.languages import language_code

if TYPE_CHECKING:
    from polyseme.text.surroundings import Surroundings

_Item = TypeVar("_Item", bound=Entry | InputError)


def tag_entries(
    tag_many: Callable[[Iterable[Passage]], Iterable[Document]], entries: Iterable[Entry], name: str
) -> Iterator[tuple[Entry, Document]]:
    """Each entry with its result. Those before a faulty one are yielded before the error is raised."""
    waiting: deque[Entry] = deque()
    unreadable: list[PolysemeError] = []

    def passages() -> Iterator[Passage]:
        try:
            for entry in entries:
                waiting.append(entry)
                yield entry.passage
        except PolysemeError as error:
            # The tagger reads ahead, so this belongs after the results that it still holds.
            unreadable.append(error)

    try:
        for document in tag_many(passages()):
            yield waiting.popleft(), document
    except (InputError, OptionError) as error:
        if not waiting:
            raise
        raise type(error)(f"{name}, line {waiting[0].line}: {error}") from error
    if unreadable:
        raise unreadable[0]


def in_context(
    items: Iterable[_Item], surroundings: "Surroundings", is_last: Callable[[], bool] = lambda: True
) -> Iterator[_Item]:
    """The entries, each told the language of the text around it. Errors keep their places among them."""
    waiting: deque[_Item] = deque()

    def released(passages: list[Passage]) -> Iterator[_Item]:
        ready = deque(passages)
        while waiting and (ready or not isinstance(waiting[0], Entry)):
            item = waiting.popleft()
            yield cast(_Item, item._replace(passage=ready.popleft())) if isinstance(item, Entry) else item

    try:
        for item in items:
            waiting.append(item)
            yield from released(surroundings.add(item.passage) if isinstance(item, Entry) else [])
    except PolysemeError:
        yield from released(surroundings.flush(last=False))
        raise
    yield from released(surroundings.flush(is_last()))


def in_language(entries: Iterable[Entry], lang: str, name: str) -> Iterator[Entry]:
    """For a format that declares one language for the whole file: refuse it if that is not `lang`."""
    for entry in entries:
        declared = entry.passage.lang
        if declared and language_code(declared) != language_code(lang):
            raise OptionError(
                f"{name} declares the language {declared!r}, but --lang says {lang!r}. "
                "Leave out --lang, or correct the file."
            )
        yield entry

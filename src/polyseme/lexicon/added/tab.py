"""Reads a tab file of the Open Multilingual Wordnet."""

from pathlib import Path

from polyseme.data import omw
from polyseme.errors import InputError
from polyseme.lexicon.added.draft import Draft
from polyseme.storage.cells import MAX_ROW_CHARS, BadValue
from polyseme.storage.decoding import read_lines


def read_tab(path: Path, encoding: str | None, draft: Draft) -> None:
    header = None
    for number, line in enumerate(read_lines(path, encoding, limit=MAX_ROW_CHARS), 1):
        cells = [_unquoted(cell.strip()) for cell in line.rstrip().split("\t")]
        try:
            if cells[0].startswith("#"):
                if header is None and len(cells) > 1:
                    header = omw.read_header("\t".join(cells))
                    draft.describe(title=header.title, url=header.url, licence=header.licence)
            elif any(cells):
                _read_row(cells, header.lang if header else "", draft)
        except BadValue as error:
            raise InputError(f"{path}, line {number}: {error}") from None


def _unquoted(cell: str) -> str:
    """The format has no quoting, and some files leave marks open. Only a spreadsheet's quoting is undone."""
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"')
    return cell


def _read_row(cells: list[str], lang: str, draft: Draft) -> None:
    if len(cells) < 2 or not omw.SYNSET_ID.fullmatch(cells[0]):
        raise BadValue(
            "a row of an OMW file has a synset such as 08420278-n, a kind such as cat:lemma and a text, "
            "parted by tabs. For another kind of file, give --format."
        )
    # A definition or an example has its number before it, and a lemma may have notes after it.
    numbered = "".join(cells[2:3]).isdigit()
    words = cells[2:3] if cells[1].endswith("lemma") else cells[3 if numbered else 2 :]
    row = next(omw.read_rows(["\t".join([*cells[:2], " ".join(words)])]), None)
    if row is None:
        draft.ignored["rows with no text"] += 1
        return
    concept, lang = draft.number(row.synset_id), row.lang or lang
    if row.kind == "lemma":
        for lemma in omw.clean_lemmas(row.text, draft.code(lang)):
            draft.add_lemma(concept, lang, lemma)
    elif row.kind == "def":
        draft.add_definition(concept, lang, row.text)
    elif row.kind == "exe":
        draft.add_example(concept, lang, row.text)
    else:
        draft.ignored["rows that are no lemma, definition or example"] += 1

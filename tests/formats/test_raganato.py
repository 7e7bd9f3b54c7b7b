import io

import pytest

from polyseme import InputError, Passage, Target, Token
from polyseme.formats import raganato

XML = """<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="fr">
<text id="d0">
<sentence><instance id="t0" lemma="café_noir" pos="NOUN">cafés noirs</instance>
<wf pos=".">&amp;</wf></sentence>
<sentence><wf lemma="et" pos="CONJ">
  et
</wf></sentence>
</text>
</corpus>
"""
EXPECTED = Passage(
    "cafés noirs &\n\net",
    "d0",
    "fr",
    (Target(0, 11, "café_noir", "NOUN", id="t0"),),
    ((Token(0, 11, "café_noir", "NOUN"), Token(12, 13, None, "PUNCT")), (Token(15, 17, "et", "CCONJ"),)),
)


@pytest.mark.parametrize(
    "content",
    [
        XML.encode(),
        XML.encode("utf-16"),
        XML.replace("\n", "\r\n").encode("utf-8-sig"),
        XML.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        XML.replace("<corpus", '<corpus xmlns="urn:example"').encode(),
        XML.replace("cafés", "<![CDATA[caf]]><!-- c -->&#233;s").encode(),
    ],
)
def test_one_passage_for_each_text(content):
    assert list(raganato.read(io.BytesIO(content))) == [EXPECTED]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML.replace("&amp;", "&"), "line 5: malformed"),
        (XML.removesuffix("</corpus>\n"), "line 10: malformed"),
        (XML.replace(' id="t0"', ""), "line 4.*no id"),
        (XML.replace("<wf lemma", '<instance id="t0">a</instance><wf lemma'), "line 6.*twice"),
        (XML.replace("<wf lemma", "loose <wf lemma"), "line 6.*outside"),
        ("<html/>", "line 1.*out of place"),
        ('<!DOCTYPE corpus [<!ENTITY a "b">]><corpus/>', "entities"),
        ('<!DOCTYPE corpus SYSTEM "a.dtd"><corpus>&a;</corpus>', "entities"),
        ("<corpus>" + "<p>" * 100, "nested"),
        pytest.param('<corpus a="' + "a" * 2_000_000, "tag or comment", id="endless tag"),
    ],
)
def test_errors_give_the_line(content, message):
    with pytest.raises(InputError, match=message):
        list(raganato.read(io.BytesIO(content.encode())))


def test_a_long_text_is_cut_between_sentences(monkeypatch):
    monkeypatch.setattr(raganato, "PART_CHARS", 10)
    sentences = "".join(
        f'<sentence><wf>a</wf><instance id="t{n}">word{n}</instance></sentence>' for n in range(4)
    )
    parts = list(raganato.read(io.BytesIO(f'<corpus><text id="d">{sentences}</text></corpus>'.encode())))
    assert [(part.id, part.text) for part in parts] == [
        ("d", "a word0\n\na word1"),
        ("d", "a word2\n\na word3"),
    ]
    found = [(target.id, part.text[target.start : target.end]) for part in parts for target in part.targets]
    assert found == [(f"t{n}", f"word{n}") for n in range(4)]

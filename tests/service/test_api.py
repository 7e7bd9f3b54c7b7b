import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from benchmarks.interfaces import fuzz
from polyseme.apps.cli import app

BANK = "Bank bonuses are paid in stock."
DOCUMENTS = [
    {"id": 2**70, "text": BANK, "lang": "EN", "kept": {"a": [1]}},
    {"text": "🙂 She gave it up. \ud800 Dogs bark.", "lang": "en"},
    {"text": "The old dog slept in the garden all through the afternoon."},
    {
        "text": BANK,
        "lang": "en",
        "targets": [{"start": 0, "end": 4, "synset": "09213565-n"}, {"start": 25, "end": 30}],
    },
    {"text": ""},
]


def command(*arguments, documents=()):
    lines = "".join(json.dumps(document) + "\n" for document in documents)
    result = CliRunner().invoke(app, arguments, lines, catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    "route, query",
    [
        ("tag", {}),
        ("tag", {"top": "3", "method": "frequent", "lang": "en"}),
        ("translate", {"to": "de", "top": "2"}),
    ],
)
def test_answers_are_the_command_lines(client, route, query):
    options = [f"--{name}={value}" for name, value in ({"method": "graph"} | query).items()]
    expected = command(route, "--input-format=jsonl", "--format=jsonl", *options, documents=DOCUMENTS)
    assert client.post(f"/v1/{route}", params=query, content=json.dumps(DOCUMENTS)).json() == expected
    assert expected[0]["words"][0]["synset"]


def test_concurrent_clients_each_get_their_own_answer(client, tagger_for):
    tagger = tagger_for("en", "graph")
    texts = [
        f"The {noun} {verb}."
        for noun in ("bank", "crane", "bat", "plant")
        for verb in ["fell", "grew", "ran"]
    ]

    def ask(number):
        document = {
            "text": texts[number],
            "lang": "en",
            "targets": None if number % 4 else [{"start": 9, "end": 99}],
        }
        return client.post("/v1/tag", json=[document])

    with ThreadPoolExecutor(len(texts)) as pool:
        responses = list(pool.map(ask, range(len(texts))))
    assert [response.status_code for response in responses] == [422, 200, 200, 200] * 3
    for text, response in zip(texts, responses, strict=True):
        if response.is_success:
            expected = [word.sense and word.sense.id for word in tagger.tag(text).words]
            assert [word["synset"] for word in response.json()[0]["words"]] == expected


def test_a_span_is_explained_as_it_is_among_all_words(client):
    expected = command("explain", BANK, "--lang=en", "--method=graph", "--json")
    body = [{"id": "a", "text": BANK, "lang": "en"}]
    assert client.post("/v1/explain", json=body).json() == [{"id": "a", "words": expected}]
    [one] = client.post("/v1/explain?start=26&end=27", json=body).json()[0]["words"]
    assert one == expected[-1] and one["text"] == "stock" and one["paths"]


def test_a_long_text_is_explained_only_in_parts(client):
    body = [{"text": "Dogs bark. " * 200, "lang": "en"}]
    refused = client.post("/v1/explain", json=body)
    assert refused.status_code == 413 and "start and end" in refused.json()["detail"]
    assert [
        word["start"] for word in client.post("/v1/explain?start=11&end=15", json=body).json()[0]["words"]
    ] == [11]


@pytest.mark.parametrize("query", ["bank", "bank.n.02"])
def test_look_up_is_the_command_lines(client, query):
    assert [client.get("/v1/lexicon", params={"q": query}).json()] == command("lexicon", query, "--json")


def test_the_service_describes_itself(client):
    assert client.get("/health").json()["signature"].startswith("method:graph|")
    assert client.get("/v1/options").json()["methods"] == ["graph", "frequent", "plength"]
    assert {"/v1/tag", "/v1/translate", "/api/model"} < set(client.get("/openapi.json").json()["paths"])
    assert client.get("/v1/lexicon?q=xqzzy").status_code == 404


def test_amuse_lists_every_token_and_maps_ids_only_with_a_map(serve, tmp_path):
    (tmp_path / "map.tsv").write_text("bn:00000001n\t02084071-n\n")
    body = [{"text": "The dog gave it up, sadly!", "lang": "EN"}]
    with serve() as plain, serve(id_map=tmp_path / "map.tsv") as mapped:
        [tokens], [with_map] = (
            [each["tokens"] for each in c.post("/api/model", json=body).json()] for c in (plain, mapped)
        )
    assert [token["text"] for token in tokens] == ["The", "dog", "gave", "it", "up", ",", "sadly", "!"]
    assert tokens[1] == {
        "index": 1, "text": "dog", "pos": "NOUN", "lemma": "dog",
        "bnSynsetId": "O", "wnSynsetOffset": "2084071n", "nltkSynset": "dog.n.01",
    }  # fmt: skip
    assert tokens[2]["nltkSynset"] == tokens[4]["nltkSynset"] != tokens[3]["nltkSynset"] == "O"
    assert (tokens[5]["pos"], tokens[5]["wnSynsetOffset"]) == ("PUNCT", "O")
    assert [token["bnSynsetId"] for token in with_map[:3]] == ["O", "bn:00000001n", "O"]


GOOD = '{"text": "dog", "lang": "en"}'


@pytest.mark.parametrize(
    "path, body, status, start",
    [
        ("tag", "[{", 400, "body: malformed JSON"),
        ("tag", b'["\xff"]', 400, "body: byte 2 is not UTF-8"),
        ("tag", "[" * 100_000, 400, "body: the JSON is nested"),
        ("tag", GOOD, 422, "body: send an array"),
        ("tag", f'[{GOOD}, {{"txt": "a"}}]', 422, 'body[1]: the object has no "text"'),
        ("tag", '[{"text": 1}]', 422, 'body[0]: "text" must be a string'),
        ("tag", '[{"text": "a", "lang": "../en"}]', 422, "body[0].lang: The lexicon has no language"),
        ("tag", '[{"text": "xq zzv"}]', 422, "body[0].lang: "),
        ("tag?lang=en", f'[{GOOD}, {{"text": "a", "targets": [{{"start": 0, "end": 5}}]}}]', 422, "body[1].targets: "),
        ("explain", '[{"text": "1", "targets": [{"start": 0, "end": 1, "synset": "x"}]}]', 422, "body[0].targets"),
        ("tag?top=101", "[]", 422, "query.top: "),
        ("tag?method=joint-large", "[]", 422, "query.method: "),
        ("tag?method=random", "[]", 422, "query.method: "),
        ("tag?inventory=list.txt", "[]", 422, "query.inventory: "),
        ("translate", "[]", 422, "query.to: "),
        ("translate?to=nonsense", "[]", 422, "query.to: "),
        ("explain?start=3&end=3", "[]", 422, "query.end: "),
    ],
    ids=lambda value: str(value)[:24],
)  # fmt: skip
def test_a_bad_request_names_its_field(client, path, body, status, start):
    response = client.post(f"/v1/{path}", content=body)
    assert (response.status_code, response.json()["detail"][: len(start)]) == (status, start)
    assert "--lang" not in response.text


def test_generated_requests_get_answers_that_the_openapi_document_describes(client):
    checks = "not_a_server_error,response_schema_conformance,content_type_conformance"
    run = fuzz(str(client.base_url), 5, checks, "examples,fuzzing")
    assert run.returncode == 0, run.stdout + run.stderr

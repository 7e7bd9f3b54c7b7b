import json
import shutil

import pytest
from outside import absent
from playwright.sync_api import expect, sync_playwright

from polyseme.apps.service.policy import Policy
from polyseme.display.rows import Style
from polyseme.formats import html, jsonl

BANK = "The bank pays interest on deposits."
HOSTILE = '🙂 <img src=x onerror="document.title=1"> <script>document.title=1</script> The dog gave it up.'
PATIENCE = 120_000


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or absent("Chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails a test in which a script raises, or the page breaks its policy or asks another site for anything."""
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda said: "Content Security" in said.text and problems.append(said.text))
    page.on("request", lambda sent: "://127.0.0.1:" in sent.url or problems.append(sent.url))
    yield page
    page.close()
    assert not problems


def enter(page, client, text, lang="en"):
    page.goto(str(client.base_url))
    page.select_option("#lang", lang)
    page.fill("#text", text)
    page.press("#text", "Control+Enter")


def test_a_word_shows_its_senses_translations_and_evidence(page, client, tagger_for):
    words = [word for word in tagger_for("en", "graph").tag(BANK).words if word.sense]
    enter(page, client, BANK)
    expect(page.locator(".word")).to_have_text([word.text for word in words])
    page.click(".word >> text=interest")
    interest = words[2]
    expect(page.locator(".definition")).to_have_text(
        [each.sense.definition for each in interest.candidates[:4]]
    )
    expect(page.locator("#voices")).to_contain_text("frequency")
    expect(page.locator("#languages")).to_contain_text("English interest")
    expect(page.locator("#paths .context").first).to_be_visible()
    page.click("#senses >> text=Show all")
    expect(page.locator(".sense")).to_have_count(len(interest.candidates))

    page.select_option("#to", "de")
    expected = tagger_for("en", "graph").translate(BANK, "de").words
    translation = next(word.translations[0] for word in expected if word.text == "interest")
    expect(page.locator("#translations")).to_contain_text(translation)


def test_pinning_by_keyboard_moves_a_neighbour_and_is_in_the_download(page, client, tagger_for):
    text = "The bass is a bass."
    tagger = tagger_for("en", "graph")
    first = tagger.tag(text).words[1]
    other = first.candidates[1].sense
    enter(page, client, text)
    expect(page.locator(".sense.chosen")).to_contain_text(first.sense.definition)
    page.locator(".pin").nth(1).focus()
    page.keyboard.press("Enter")
    expect(page.locator(".sense.chosen")).to_contain_text(other.definition)
    expect(page.locator(".pin[aria-pressed=true]")).to_be_focused()
    expect(page.locator(".word.pinned")).to_have_count(1)
    expect(page.locator(".word.moved")).to_have_text("bass")

    with page.expect_download() as download:
        page.click("#download")
    record = json.loads(download.value.path().read_text("utf-8"))
    assert (record["words"][0]["synset"], record["words"][0]["source"]) == (other.id, "pinned")
    again = tagger.tag(jsonl.from_record(record)).words
    assert [word["synset"] for word in record["words"]] == [word.sense.id for word in again]

    page.click("#unpin")
    expect(page.locator(".word.pinned, .word.moved")).to_have_count(0)


def test_right_to_left_text_on_a_phone_by_keyboard(page, client):
    page.set_viewport_size({"width": 320, "height": 640})
    enter(page, client, "شرب الولد الماء", "ar")
    expect(page.locator("#paths")).to_be_visible()
    page.focus("#download")
    page.keyboard.press("Tab")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    first, second = page.locator(".word").all()[:2]
    expect(second).to_be_focused()
    expect(second).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#details")).to_have_attribute("aria-busy", "false")
    assert second.bounding_box()["x"] < first.bounding_box()["x"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_markup_stays_text_and_offsets_survive_an_emoji(page, client):
    enter(page, client, HOSTILE)
    expect(page.locator("#words")).to_have_text(HOSTILE)
    page.click(".word >> text=gave")
    expect(page.locator(".word[aria-pressed=true]")).to_have_text(["gave", "up"])
    assert page.title() == "Polyseme" and page.locator("main img, main script").count() == 0


def test_it_asks_for_the_key_and_says_what_went_wrong(page, serve):
    with serve(Policy(api_key="sesame")) as client:
        page.goto(str(client.base_url))
        for key, problem in (("wrong", "That API key is wrong."), ("sesame", "")):
            page.fill("#key", key)
            page.press("#key", "Enter")
            expect(page.locator("#problem")).to_have_text(problem)
        page.fill("#text", "xq zzv")
        page.click("#tag")
        expect(page.locator("#problem")).to_contain_text("under Language")


def test_a_report_shows_its_text_and_a_sense_on_focus(page, tagger_for):
    document = tagger_for("en", "graph").tag(HOSTILE)
    page.set_content(b"".join(html.write([(None, document)], Style())).decode())
    expect(page.locator(".polyseme-text")).to_have_text(HOSTILE)
    dog = page.locator(".polyseme-text >> text=dog")
    dog.focus()
    sense = next(word.sense for word in document.words if word.text == "dog")
    assert sense.id in dog.evaluate("node => getComputedStyle(node, '::after').content")
    assert page.title() == "Word senses"

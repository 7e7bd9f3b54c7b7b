import json
import shutil
from contextlib import suppress

import pytest
from outside import absent
from playwright.sync_api import Error, expect, sync_playwright
from typer.testing import CliRunner

from polyseme.apps.cli import app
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
    retag(page, text)


def retag(page, text):
    page.fill("#text", text)
    page.press("#text", "Control+Enter")
    settled(page)


def settled(page):
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")


def pin(page, word, key="2"):
    page.click(f".word >> text='{word}'")
    page.keyboard.press(key)


def downloaded(page):
    settled(page)
    with page.expect_download() as download:
        page.click("#download")
    return download.value.path()


def records(page):
    return [json.loads(line) for line in downloaded(page).read_text("utf-8").splitlines()]


def senses(words):
    return [(word["text"], word["synset"]) for word in words]


def hold(page, path):
    """Keeps the page's requests to a route waiting, until the function that this returns is called."""
    held = []
    page.route(f"**/v1/{path}?*", lambda route: held.append(route))

    def release():
        for route in held:
            with suppress(Error):  # The page has given it up.
                route.continue_()
        page.unroute(f"**/v1/{path}?*")

    return release


def test_a_word_shows_its_meanings_an_example_and_evidence_when_asked(page, client, tagger_for):
    tagger, asked = tagger_for("en", "graph"), []
    words = [word for word in tagger.tag(BANK).words if word.sense]
    page.on("request", lambda sent: asked.append(sent.url))
    enter(page, client, BANK)
    expect(page.locator(".word")).to_have_text([word.text for word in words])
    page.click(".word >> text=interest")
    interest = words[2]
    meanings = {each.meaning: None for each in interest.candidates}
    assert len(meanings) < len(interest.candidates)
    expect(page.locator(".definition").first).to_have_text(interest.sense.definition)
    expect(page.locator(".example").first).to_contain_text("interest")
    page.click("#senses >> text=Show all")
    expect(page.locator("#senses > .senses > .sense")).to_have_count(len(meanings))
    assert not any("explain" in url for url in asked)

    for card in ("voices", "paths", "languages"):
        page.click(f"#{card} summary")
    expect(page.locator("#voices")).to_contain_text("how common the sense is")
    expect(page.locator("#languages")).to_contain_text("English interest")
    expect(page.locator("#paths")).to_contain_text("It didn't decide here: graph did.")
    expect(page.locator("#paths .context").first).to_be_visible()

    page.select_option("#to", "de")
    page.check("#glosses")
    translation = next(w.translations[0] for w in tagger.translate(BANK, "de").words if w.text == "interest")
    expect(page.locator("#translations")).to_contain_text(translation)
    under = page.locator(".word >> text=interest").evaluate(
        "node => getComputedStyle(node, '::after').content"
    )
    assert under == f'"{translation}"'


def test_the_languages_card_adds_up_to_plengths_scores(page, client, tagger_for):
    text = "The bank pays interest on deposits, and its bonuses are paid in stock."
    enter(page, client, text)
    page.select_option("#method", "plength")
    expect(page.locator("#senses")).to_contain_text("decided by: plength")
    page.click(".word >> text=stock")
    page.click("#languages summary")
    expect(page.locator("#languages table")).to_be_visible()
    totals = [float(cell) for cell in page.locator("#languages tbody tr:first-child td").all_inner_texts()]
    best = {}
    for candidate in tagger_for("en", "plength").tag(text).words[-1].candidates:
        best.setdefault(candidate.meaning, candidate.score)
    scores = list(best.values())[:3]
    assert [total / totals[0] for total in totals] == pytest.approx([s / scores[0] for s in scores], abs=0.02)


def test_a_pin_changes_no_other_words_analysis_and_is_the_downloads_only_label(page, client, tagger_for):
    enter(page, client, "He was looking at the river.")
    (before,) = records(page)
    pin(page, "river", "1")
    (after,) = records(page)
    assert [w["text"] for w in after["words"]] == [w["text"] for w in before["words"]]
    assert [w["pos"] for w in after["words"]] == [w["pos"] for w in before["words"]]
    assert after["targets"] == [{"start": 22, "end": 27, "synset": before["words"][-1]["synset"]}]
    again = jsonl.to_record(tagger_for("en", "graph").tag(jsonl.from_record(after)))
    assert senses(again["words"]) == senses(after["words"])


def test_pins_outlive_an_edit_a_change_of_language_and_a_reload(page, client):
    enter(page, client, BANK)
    pin(page, "bank")
    pin(page, "deposits", "0")
    pinned, labels = page.locator(".word.pinned"), [t["synset"] for t in records(page)[0]["targets"]]
    assert labels[1] == "none"
    retag(page, f"🙂 Now {BANK.replace('pays', 'paid')} Good.")
    for lang in ("de", "en"):
        page.select_option("#lang", lang)
        expect(page.locator(".polyseme-text")).to_have_attribute("lang", lang)
    expect(pinned).to_have_text(["bank", "deposits"])
    page.click("header a")
    page.go_back()
    expect(pinned).to_have_text(["bank", "deposits"])
    page.reload()
    expect(pinned).to_have_text(["bank", "deposits"])

    retag(page, "Dogs bark.")
    expect(page.locator("#status")).to_contain_text("Not in this text: 2 pins")
    retag(page, BANK)
    assert [target["synset"] for target in records(page)[0]["targets"]] == labels


def test_a_download_opens_again_after_the_work_is_cleared(page, client, tmp_path):
    text = f"🙂 A dog barked.\n\n{BANK}"
    enter(page, client, text)
    pin(page, "bank")
    (saved := tmp_path / "senses.jsonl").write_bytes(downloaded(page).read_bytes())
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#clear")
    page.reload()
    expect(page.locator("#text")).to_have_value("")
    assert page.evaluate("localStorage.length") == 0
    page.set_input_files("#file", saved)
    expect(page.locator(".word.pinned")).to_have_text("bank")
    expect(page.locator("#text")).to_have_value(text)
    assert downloaded(page).read_bytes() == saved.read_bytes()


def test_nothing_is_lost_while_the_service_is_slow(page, client):
    enter(page, client, BANK)
    release = hold(page, "tag")
    with page.expect_request("**/v1/tag?*method=frequent*"):
        page.select_option("#method", "frequent")
    pin(page, "bank")
    page.click(".word >> text=interest")
    page.locator(".verdict .pin").nth(0).click()
    release()
    (record,) = records(page)
    assert [word["text"] for word in record["words"] if word["source"] == "pinned"] == ["bank", "interest"]
    assert "method:frequent" in record["signature"]


def test_paragraphs_get_the_commands_senses(page, client):
    text = f"Preface\n\n{BANK}\nIt also lends money.\n \nWe sat on the bank of the river and fished for bass."
    enter(page, client, text, "")
    printed = CliRunner().invoke(app, ["tag", text, "-m", "graph", "-f", "jsonl"]).stdout.splitlines()
    assert [senses(record["words"]) for record in records(page)] == [
        senses(json.loads(line)["words"]) for line in printed
    ]


def test_an_example_leaves_the_language_to_be_identified(page, client):
    page.goto(str(client.base_url))
    page.click("#examples >> text=English")
    expect(page.locator("#status")).to_contain_text("English:")
    retag(page, "Der Hund schläft heute im Garten.")
    expect(page.locator("#status")).to_contain_text("German:")


def test_a_long_text_by_keyboard_asks_only_about_the_selected_words_surroundings(page, client):
    enter(page, client, " ".join([BANK] * 300))
    expect(page.locator("#more")).to_be_visible()
    page.locator(".word").first.click()
    page.click("#voices summary")
    expect(page.locator("#voices table")).to_be_visible()
    sent = []
    page.on("request", lambda request: request.post_data and sent.append(len(request.post_data)))
    page.locator(".word").first.focus()

    def top():
        return page.evaluate("document.activeElement.offsetTop")

    first = top()
    page.keyboard.press("ArrowDown")
    line = top() - first
    page.keyboard.press("PageDown")
    assert 20 < line < 60 and top() - first > 4 * line
    page.keyboard.press("PageUp")
    page.keyboard.press("ArrowUp")
    assert top() == first
    expect(page.locator("#voices table")).to_be_visible()
    assert sent and max(sent) < 2000


def test_arrowing_through_the_methods_tags_once(page, client):
    enter(page, client, BANK)
    asked = []
    page.on("request", lambda sent: "v1/tag" in sent.url and asked.append(sent.url))
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.focus("#method")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    page.clock.run_for(1000)
    expect(page.locator("#senses")).to_contain_text("decided by: frequent")
    assert len(asked) == 1


def test_a_key_goes_through_the_words_from_the_least_sure(page, client, tagger_for):
    words = [word for word in tagger_for("en", "graph").tag(BANK).words if len(word.candidates) > 1]
    enter(page, client, BANK)
    page.locator(".word").first.click()
    for word in sorted(words, key=lambda word: word.meaning_score + word.score / 100):
        page.keyboard.press("n")
        expect(page.locator(".word:focus")).to_have_text(word.text)


def test_right_to_left_text_on_a_phone(page, client):
    page.set_viewport_size({"width": 320, "height": 640})
    enter(page, client, "شرب الولد الماء", "ar")
    first, second = page.locator(".word").all()[:2]
    first.click()
    page.keyboard.press("ArrowLeft")
    expect(second).to_be_focused()
    expect(second).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#peek")).to_be_in_viewport(ratio=1)
    expect(page.locator("#peek")).to_contain_text(page.locator(".definition").first.inner_text())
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
        for key in ("wrong", "“sesame”", "сезам"):
            with page.expect_response("**/v1/options?*"):
                page.fill("#key", key)
                page.press("#key", "Enter")
            expect(page.locator("#unlock #refused")).to_have_text("That key is wrong.")
        page.fill("#key", "sesame")
        page.press("#key", "Enter")
        expect(page.locator("#unlock")).to_be_hidden()
        retag(page, "xq zzv")
        expect(page.locator("#problem")).to_contain_text("under Language")


def test_a_report_shows_a_sense_on_a_tap_and_hides_it_on_another(page, tagger_for):
    document = tagger_for("en", "graph").tag(HOSTILE)
    page.set_content(b"".join(html.write([(None, document)], Style())).decode())
    expect(page.locator(".polyseme-text")).to_have_text(HOSTILE)
    dog = page.locator(".polyseme-text >> text=dog")

    def shown():
        return dog.evaluate("node => getComputedStyle(node.nextSibling, '::after').content")

    dog.click()
    assert next(word.sense.id for word in document.words if word.text == "dog") in shown()
    box = dog.bounding_box()
    page.mouse.click(box["x"], box["y"] + box["height"] + 35)
    assert shown() == "none" and page.evaluate("document.activeElement.className") == "polyseme-sense"
    assert page.title() == "Word senses"

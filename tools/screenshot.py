"""Remakes the README's picture of the page. It needs Chromium, and the `serve` and `dev` extras.

Usage: python tools/screenshot.py [--method NAME] [--word WORD] [--output FILE]
"""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from benchmarks.interfaces import serving

TEXT = "The bank pays interest on deposits, and its bonuses are paid in stock."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method")
    parser.add_argument("--word", default="stock", help="the word to select")
    parser.add_argument("--output", type=Path, default=Path("docs/images/page.png"))
    options = parser.parse_args()
    with serving(options.method) as service, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1240, "height": 700}, device_scale_factor=1.5)
        page.set_default_timeout(120_000)
        page.goto(service.url)
        page.fill("#text", TEXT)
        page.select_option("#to", "de")
        page.click("#tag")
        page.wait_for_selector("#senses, #problem:not(:empty)")
        if problem := page.text_content("#problem"):
            sys.exit(problem)
        page.click(f".word >> text={options.word}")
        page.check("#glosses")
        for card in ("voices", "paths"):
            page.click(f"#{card} summary")
        page.wait_for_selector("#paths svg")
        page.wait_for_selector(".names:empty", state="detached")
        page.screenshot(path=options.output, full_page=True)


if __name__ == "__main__":
    main()

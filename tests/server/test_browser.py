"""The main paths in Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import csv_rows, fourmc, program, random_dna, window_fasta

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, server):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(server.url)
        yield page


def test_from_paste_to_downloaded_csv_without_javascript(page):
    fasta = window_fasta(5)
    page.get_by_label("Sequences", exact=True).fill(fasta)
    page.get_by_role("button", name="Predict").click()
    expect(page.locator("tbody mark")).to_have_text(["C"] * 5)
    expect(page.get_by_text("By chance alone")).to_contain_text("rank by genomic")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    content = download.value.path().read_bytes()
    assert content == fourmc("predict", "-", stdin=fasta).stdout
    expect(page.locator("tbody tr").first).to_contain_text(csv_rows(content)[0]["probability"][:5])


def test_the_example_fills_the_form_and_is_valid(page):
    page.get_by_role("link", name="windows").click()
    page.get_by_role("button", name="Predict").click()
    expect(page.locator("tbody tr")).to_have_count(40)


def test_an_uploaded_long_record_is_scanned_in_one_more_click(page, tmp_path):
    (fasta := tmp_path / "long.fa").write_text(f">long\n{random_dna(3000)}\n")
    page.get_by_label("Or a file").set_input_files(fasta)
    page.get_by_role("button", name="Predict").click()
    expect(page.get_by_role("alert")).to_contain_text("length 3000, not 41")
    page.get_by_role("button", name="Scan these sequences instead").click()
    expect(page.locator("tbody tr").first).to_contain_text("long")

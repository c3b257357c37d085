"""Nights, their dates, and the way from a bad one to its cases."""

import json
import re

import pytest
from playwright.sync_api import expect


@pytest.fixture(params=["site", "file"])
def history(request, example, site):
    return site("/history") if request.param == "site" else example.report("history", "nightly")


def test_the_bad_night_is_marked_with_its_date_and_opens_to_its_cases(page, example, history):
    runs = [json.loads(line) for line in example.run("runs", "--json").splitlines()]
    dates = {run["id"]: run["started"][:10] for run in runs if run["label"] == "nightly"}
    assert len(set(dates.values())) == 30
    page.goto(history)
    expect(page.locator(".banner .sentence")).to_contain_text(f"starting with nightly (#25) of {dates[25]}")
    expect(page.locator(".chart .dot.first text")).to_have_text("First bad run")
    for edge in [1, 34]:
        expect(page.locator(".chart")).to_contain_text(dates[edge])
    expect(page.locator(".nights tr", has_text="First bad run")).to_contain_text(dates[25])
    expect(page.get_by_text("from atlas-2026-09 to atlas-2026-12 in nightly (#25)")).to_be_visible()
    page.get_by_role("link", name="See the cases of the first bad run").click()
    expect(page.locator(".narrowing b")).to_have_text("At most 90 words · refund-reply")
    page.locator(".cases tbody a").first.click()
    expect(page.locator(".answer .text:visible").last).to_contain_text("Thank you so much")
    page.go_back()
    page.go_back()
    page.locator(".chart a.dot").nth(28).click()
    expect(page.locator(".runs")).to_contain_text(f"nightly (#29) atlas · {dates[29]}")


def test_a_flaky_probe_shows_its_runs_and_opens_its_case(page, history):
    page.goto(history)
    flake = page.locator(".flakes tbody tr").first
    expect(flake.locator(".marks")).to_have_text(re.compile("^[✓✗±]{10}$"))
    name = flake.get_by_role("link").inner_text()
    flake.get_by_role("link").click()
    expect(page.locator(".case h2")).to_have_text(name)


def test_show_all_keeps_the_focus_and_no_focus_hides_under_the_bar(page, example, results):
    page.set_viewport_size({"width": 1280, "height": 400})
    page.goto(results(example, "1", "34"))
    rows, button = page.locator(".forest tr:visible"), page.locator(".more button:visible").first
    before = rows.count()
    button.press("Enter")
    expect(button).to_have_text("Show fewer", use_inner_text=True)
    expect(button).to_be_focused()
    assert rows.count() > before
    for _ in range(12):
        page.keyboard.press("Shift+Tab")
        bar, focused = page.locator(".toolbar").bounding_box(), page.locator(":focus").bounding_box()
        assert focused["y"] >= bar["y"] + bar["height"]

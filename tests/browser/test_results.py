"""The views of runs, on the site and in the report file alike."""

import re

import pytest
from playwright.sync_api import expect

HOSTILE = "</script><img src=x onerror=document.title='hacked'> <!-- \"'&amp; #?=% 退款"


@pytest.fixture
def suite(project):
    """Runs 1 and 2 of 130 cases. In the second, 70 lose both words and the last 10 gain one."""
    cases = [{"id": f"c{number}", "tags": ["odd" if number % 2 else "even"]} for number in range(130)]
    criteria = ['Contains “alpha”', 'Contains "bravo"']
    project.write("suite.yaml", {"id": "suite", "goal": "Say the words", "acceptance": criteria, "cases": cases})
    project.score("a", {f"c{number}": "alpha bravo" if number < 120 else "alpha" for number in range(130)})
    project.score("b", {f"c{number}": "nothing" if number < 70 else "alpha bravo" for number in range(130)})
    return project


def chip(page, name):
    return page.locator(".chips a", has_text=name)


def position(page):
    return page.locator(".position:visible")


def test_the_verdict_leads_to_its_cases_and_back_undoes_each_step(page, suite, results):
    page.goto(results(suite, "1", "2"))
    expect(page.locator(".banner h2")).to_have_text("Regressed")
    page.get_by_role("link", name="See the 70 cases that got worse").click()
    expect(position(page)).to_have_text("1–50 of 70")
    page.get_by_role("link", name="Next").click()
    expect(position(page)).to_have_text("51–70 of 70")
    page.locator(".cases td").first.click()
    expect(position(page)).to_have_text("Case 51 of 70")
    expect(page.locator(".answer .text")).to_have_text(["alpha bravo", "nothing"])
    page.keyboard.press("j")
    expect(position(page)).to_have_text("Case 52 of 70")
    link, name = page.url, page.locator(".case h2").inner_text()
    for earlier in ["Case 51 of 70", "51–70 of 70", "1–50 of 70"]:
        page.go_back()
        expect(position(page)).to_have_text(earlier)
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator(".case h2")).to_have_text(name)
    page.keyboard.press("Escape")
    expect(position(page)).to_have_text("51–70 of 70")


def test_the_filter_finds_what_the_page_prints_and_the_counts_follow_it(page, suite, results):
    page.goto(results(suite, "1", "2"))
    page.get_by_role("link", name="Cases 130").click()
    expect(page.locator(".chips .count")).to_have_text(["130", "70", "10", "70", "60"])
    box = page.get_by_role("searchbox")
    for typed, counts in [("suite / C129", "1 0 1 0 1"), ('"alpha"', "130 70 0 70 60"), ("odd “bravo”", "65 35 5 35 30")]:
        box.fill(typed)
        expect(page.locator(".chips .count")).to_have_text(counts.split())
    expect(box).to_be_focused()
    chip(page, "Got better").click()
    expect(position(page)).to_have_text("1–5 of 5")
    page.reload()
    expect(box).to_have_value("odd “bravo”")
    expect(position(page)).to_have_text("1–5 of 5")
    page.go_back()
    expect(position(page)).to_have_text("1–50 of 65")
    page.go_back()
    expect(box).to_have_value("")
    expect(position(page)).to_have_text("1–50 of 130")


def test_a_criterion_and_a_tag_lead_to_their_own_cases(page, suite, results):
    page.goto(results(suite, "1", "2"))
    page.get_by_role("link", name="Contains “alpha”").click()
    expect(page.locator(".narrowing b")).to_have_text("Contains “alpha” · suite")
    expect(chip(page, "Got better")).to_have_text("Got better 0")
    page.go_back()
    page.get_by_role("link", name="odd", exact=True).click()
    expect(position(page)).to_have_text("1–50 of 65")
    page.get_by_role("link", name="Show everything").click()
    expect(position(page)).to_have_text("1–50 of 130")


def test_print_shows_a_filter_that_it_applies(page, suite, results):
    page.goto(results(suite, "1", "2"))
    page.get_by_role("searchbox").fill("bravo")
    page.emulate_media(media="print")
    expect(page.get_by_role("searchbox")).to_be_visible()
    expect(page.get_by_role("link", name="Contains “alpha”")).to_be_hidden()


def test_models_text_stays_text(page, project, results):
    spec = {"id": HOSTILE, "goal": HOSTILE, "cases": [{"id": HOSTILE, "tags": [HOSTILE], "prompt": HOSTILE}]}
    project.write("suite.yaml", {**spec, "acceptance": [{"text": HOSTILE, "check": {"not": {"contains": "onerror"}}}]})
    project.score(HOSTILE, {HOSTILE: "fine"})
    project.score(HOSTILE, {HOSTILE: HOSTILE})
    page.goto(results(project, "1", "2"))
    for step in [".forest tbody a", ".cases tbody a"]:
        expect(page.locator(step).first).to_be_visible()
        assert page.locator("main img, [onerror]").count() == 0
        page.locator(step).first.click()
    expect(page.locator(".answer .text")).to_have_text(["fine", HOSTILE])
    expect(page.locator("mark.fail")).to_have_text("onerror")
    assert page.locator("main img, [onerror]").count() == 0


def test_a_conversation_stays_text(page, project, results):
    call = {"id": "1", "function": {"name": HOSTILE, "arguments": HOSTILE}}
    messages = [
        {"role": "user", "content": HOSTILE},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": HOSTILE},
    ]
    project.write("suite.yaml", {"id": "suite", "goal": "Help", "acceptance": ['Contains "a"'], "cases": [{"id": "a"}]})
    project.write("outputs.jsonl", {"case": "a", "output": HOSTILE, "messages": messages, "context": [HOSTILE]})
    project.run("run", "suite.yaml", "--outputs", "outputs.jsonl", "--label", "a")
    page.goto(results(project, "1"))
    page.get_by_role("link", name="Cases 1").click()
    page.locator(".cases tbody a").click()
    expect(page.locator(".text")).to_have_text([HOSTILE] * 5)
    assert page.locator("main img, [onerror]").count() == 0


def test_the_mark_is_on_the_words_that_the_check_meant(page, project, results):
    project.write("suite.yaml", {"id": "suite", "goal": "Sign", "acceptance": ['Ends with "Bye"'], "cases": [{"id": "a"}]})
    project.score("a", {"a": "Bye\nis what we say.\nBye"})
    page.goto(results(project, "1"))
    page.get_by_role("link", name="Cases 1").click()
    page.locator(".cases tbody a").click()
    assert page.locator("mark").evaluate("mark => mark.previousSibling.data") == "Bye\nis what we say.\n"


def test_a_partly_scored_criterion_says_so(page, project, results):
    criteria = ["Has at least 2 words and is friendly", 'Contains "two"']
    project.write("suite.yaml", {"id": "suite", "goal": "Reply", "acceptance": criteria, "cases": [{"id": "a"}]})
    for label in "abc":
        project.score(label, {"a": "one three"})
    page.goto(results(project, "1", "2", "3"))
    expect(page.locator(".grid tr", has_text="friendly")).to_contain_text("Partly scored")
    expect(page.get_by_text("counts whole criteria instead: a 0.0%").first).to_be_visible()


def test_three_models_are_ranked_with_their_costs_and_shown_side_by_side(page, example, results):
    page.goto(results(example, "31", "32", "33"))
    expect(page.locator(".ranking b").first).to_have_text("borealis")
    expect(page.locator('.ranking [data-label="Cost per output"]')).to_have_text([re.compile(r"^0\.0+\d+$")] * 3)
    expect(page.locator(".chart .dot")).to_have_count(6)
    alone = page.locator(".ranking tr", has_text="atlas-mini").get_by_role("link")
    count = alone.inner_text().split()[0]
    alone.click()
    expect(position(page)).to_have_text(f"1–{count} of {count}")
    expect(page.locator(".cases tbody tr").first.locator("td").nth(1)).to_contain_text("Only this one fails")
    page.locator(".cases tbody a").first.click()
    expect(page.locator(".pane:visible h3")).to_have_text(["atlas", "atlas-mini", "borealis"])
    expect(page.locator(".pane:visible").last.locator(".badge.drop")).to_have_count(0)
    assert len({text.bounding_box()["y"] for text in page.locator(".pane:visible .sample").all()}) == 1


def test_repeats_can_be_chosen_and_have_an_address(page, example, results):
    page.goto(results(example, "32"))
    page.get_by_role("link", name=re.compile("^Cases")).click()
    chip(page, "Repeats disagree").click()
    expect(page.locator(".cases td").first).to_contain_text("failed 1 of 2")
    page.locator(".cases tbody a").first.click()
    outputs = []
    for repeat in "12":
        page.locator(".repeats a:visible", has_text=repeat).click()
        expect(page).to_have_url(re.compile(f"repeat={repeat}"))
        page.reload()
        expect(page.locator(".repeats a[aria-current]:visible")).to_have_text(repeat)
        outputs.append(page.locator(".answer .text:visible").inner_text())
    assert outputs[0] != outputs[1]


def test_a_case_shows_its_turns_tool_calls_and_context(page, example, results):
    turns = ["Call to lookup_order", "Result of lookup_order", "Assistant", "User", "Output"]
    for run, case, headings in [("33", "gift", ["System", "User", *turns]), ("30", "leave", ["User", "Context 1", "Context 2", "Output"])]:
        page.goto(results(example, run))
        page.get_by_role("link", name=re.compile("^Cases")).click()
        page.locator(".cases a", has_text=case).click()
        expect(page.locator(".block h4:visible")).to_have_text(headings)

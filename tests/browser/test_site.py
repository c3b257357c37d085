"""What only the site does: picking runs, watching one, searching, trying a criterion and labelling."""

import json
import re
import sys

from playwright.sync_api import expect


def test_any_runs_can_be_picked_and_compared(page, site):
    page.goto(site("/"))
    page.get_by_role("checkbox", name="borealis (#33)").check()
    expect(page.locator(".picking")).to_contain_text("Tick another run")
    page.locator(".chips a", has_text="nightly").click()
    page.get_by_role("checkbox", name="nightly (#1)").press("Space")
    expect(page.locator(".picking")).to_contain_text("borealis (#33) against nightly (#1)")
    page.keyboard.press("c")
    expect(page.locator("h1")).to_contain_text("borealis against nightly")
    page.get_by_role("link", name="Make it the base").click()
    expect(page.locator("h1")).to_contain_text("nightly against borealis")
    page.go_back()
    page.go_back()
    expect(page.get_by_role("checkbox", name="nightly (#1)")).to_be_checked()
    page.go_back()
    expect(page.get_by_role("checkbox", name="nightly (#1)")).not_to_be_checked()


def test_a_run_in_progress_appears_and_updates(page, project):
    cases = [{"id": name, "prompt": name} for name in ["first", "second"]]
    project.write("suite.yaml", {"id": "suite", "goal": "Wait", "acceptance": ['Contains "first"'], "cases": cases})
    # The model answers a case once there is a file of its name.
    (project.folder / "model.py").write_text(
        "import os, sys, time\nname = sys.stdin.read().strip()\nwhile not os.path.exists(name): time.sleep(0.05)\nprint(name)"
    )
    with project.serve() as site:
        page.goto(site("/"))
        expect(page.get_by_text("There are no runs yet")).to_be_visible()
        with project.start("run", "suite.yaml", "--model", f"exec:{sys.executable} model.py", "--label", "slow"):
            try:
                expect(page.locator("#run-1")).to_contain_text("Unfinished")
                page.get_by_role("link", name="slow (#1)").click()
                expect(page.locator(".sentence")).to_have_text("0 of 2 outputs are done.")
                page.get_by_role("searchbox").focus()
                project.write("first")
                expect(page.locator(".sentence")).to_have_text("1 of 2 outputs are done.")
            finally:
                project.write("first")
                project.write("second")
        expect(page.locator(".sentence")).to_have_text("1 of 2 scored results passed (50.0%).")
        expect(page.get_by_role("searchbox")).to_be_focused()


def test_specs_are_found_as_they_are_typed_in_either_language(page, site):
    page.goto(site("/specs"))
    box, best = page.get_by_role("searchbox"), page.locator("#found tbody tr").first
    box.press_sequentially("returns policy refund")
    expect(best).to_contain_text("refund-reply")
    box.fill("包裹进度")
    expect(best).to_contain_text("delivery-reply")
    best.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("回复询问包裹进度的顾客")
    page.go_back()
    expect(box).to_have_value("包裹进度")
    expect(best).to_contain_text("delivery-reply")


def test_a_spec_has_its_readings_versions_and_trend_and_gives_a_draft(page, example, site):
    page.goto(site("/spec?id=refund-reply"))
    expect(page.locator(".readings li").first).to_contain_text("Code Has at most 90 words")
    expect(page.locator(".readings li").last.locator(".grader")).to_have_text("Judge")
    expect(page.locator(".versions del")).to_contain_text("At most 120 words")
    expect(page.locator(".trends tr.drop").first).to_contain_text("At most 90 words")
    page.get_by_label("The goal of your new spec").fill("Answer a customer who wants an exchange")
    page.get_by_role("button", name="Copy the draft").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    example.run("new", "Answer a customer who wants an exchange", "--from", "refund-reply", "--output", "new.yaml")
    assert page.evaluate("navigator.clipboard.readText()") == (example.folder / "new.yaml").read_text()


def test_a_criterion_is_read_and_tried_as_it_is_typed(page, site):
    page.goto(site("/try"))
    sentence, output, verdict = page.get_by_label("Criterion"), page.get_by_label("Output"), page.locator(".verdict h2")
    sentence.press_sequentially('Does not contain "{{word}}"')
    output.fill("\nWe <b>guarantee</b> it.")
    expect(verdict).to_have_text("Cannot be scored")
    page.get_by_label("word").press_sequentially("guarantee")
    expect(verdict).to_have_text("Fails")
    expect(page.locator("mark.fail")).to_have_text("guarantee")
    page.reload()
    expect(output).to_have_value("\nWe <b>guarantee</b> it.")
    expect(verdict).to_have_text("Fails")
    sentence.fill("不超过50字")
    expect(verdict).to_have_text("Passes")
    output.fill("很长" * 20_000)
    expect(page.locator(".evidence")).to_contain_text("40000")
    sentence.fill("The tone is friendly")
    expect(verdict).to_have_text("Needs a judge")


def test_a_stored_result_can_be_tried(page, site):
    page.goto(site("/runs/30?spec=handbook-answer&case=hotel"))
    page.keyboard.press("t")
    expect(page.get_by_label("figure")).to_have_value("140")
    expect(page.locator(".verdict h2")).to_have_text("Fails")
    page.get_by_label("figure").fill("45")
    expect(page.locator(".verdict h2")).to_have_text("Passes")


def test_a_verdict_is_disputed_from_the_keyboard_and_the_label_withdrawn(page, own_example):
    labels = lambda: json.loads(own_example.run("label", "30", "--json"))["labels"]
    with own_example.serve() as site:
        page.goto(site("/runs/30?show=failed&spec=handbook-answer&case=hotel"))
        result = page.locator(".finding", has_text="Contains")
        page.keyboard.press("n")
        page.keyboard.type("a <b>daily</b> rate 也可以")
        page.keyboard.press("Enter")
        page.keyboard.press("d")
        expect(result.locator(".label")).to_have_text(re.compile(r"ada labelled this a pass on 20.*It had failed\. a <b>daily</b> rate 也可以"))
        expect(result.get_by_role("img")).to_have_accessible_name("pass")
        assert [(it["by"], it["verdict"], it["note"]) for it in labels()] == [("ada", "pass", "a <b>daily</b> rate 也可以")]
        page.keyboard.press("ArrowDown")
        page.keyboard.press("a")
        expect(page.locator(".finding", has_text="At most")).to_contain_text("ada agreed")
        page.get_by_role("link", name="Overview").click()
        expect(page.locator(".banner")).to_contain_text("Labels override 1 result")
        page.locator(".actions").get_by_role("link", name="Labels").click()
        page.locator("tr", has_text="Overrides").get_by_role("link").click()
        expect(result.locator(".label")).to_be_visible()
        page.keyboard.press("w")
        expect(result.get_by_role("img")).to_have_accessible_name("fail")
        assert [it["overrides"] for it in labels()] == [False]


def test_a_random_sample_hides_verdicts_and_gives_the_figures_of_the_command(page, own_example):
    with own_example.serve() as site:
        page.goto(site("/labels?run=32"))
        page.get_by_role("link", name="Label a random sample").click()
        for count, key in enumerate("pfpu"):
            expect(page.locator(".runs")).to_contain_text(f"{count} of 48 results labelled")
            assert page.locator(".sign, mark, .grader").count() == 0
            case = page.locator(".case h2").inner_text()
            page.keyboard.press(key)
        expect(page.locator(".last")).to_contain_text("Last label: unsure")
        page.keyboard.press("w")
        expect(page.locator(".runs")).to_contain_text("3 of 48")
        expect(page.locator(".case h2")).to_have_text(case)
        page.keyboard.press("Escape")
        sample = json.loads(own_example.run("label", "32", "--json"))["sample"]
        for name, share in [("Agreement with the judge", sample["agreement"]), ("Corrected pass rate", sample["corrected_rate"])]:
            shown = page.locator(".tiles div", has_text=name).locator("dd").inner_text()
            estimate, _, *interval = map(float, re.findall(r"([\d.]+)%", shown))
            assert all(abs(a - 100 * b) < 0.11 for a, b in zip([estimate, *interval], [share["estimate"], *share["interval"]], strict=True))


def test_a_label_that_cannot_be_stored_says_so(page, own_example):
    with own_example.serve() as site:
        page.goto(site("/runs/30?spec=handbook-answer&case=hotel"))
    page.keyboard.press("d")
    expect(page.get_by_role("alert")).to_contain_text("The server is not responding")
    expect(page.locator(".label")).to_have_count(0)

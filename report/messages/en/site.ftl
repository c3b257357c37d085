### What only the local site says.

## The command

help_serve = Browse runs, cases and specs in a browser, and label results
help_serve_examples =
    Examples:
      specprobe serve
      specprobe serve --port 8400
help_serve_port = The port on 127.0.0.1 [default: any free port]
serve_started = open this address in a browser; Ctrl-C stops the server
serve_cannot_listen = cannot listen on port { $port }: { $cause }
serve_cannot_listen_help = choose another with --port, or leave the option out to get a free port

## Every page

site_menu = Sections
site_menu_runs = Runs
site_menu_history = History
site_menu_labels = Labels
site_menu_specs = Specs
site_menu_try = Try a criterion
site_updating = Updating the figures…
site_unreachable = The server is not responding. Start `specprobe serve` again, and open the address that it prints.
site_refused_token = The token in this address is missing or belongs to an earlier server. Open the address that `specprobe serve` printed.
site_refused_stranger = This site only accepts requests from its own pages, at the address that `specprobe serve` printed.
site_cannot_show = This cannot be shown
site_no_such_page = There is no such page.
site_no_such_run = There is no run #{ $id }.
site_malformed = The request cannot be read: { $cause }
site_use_menu = Use the menu to find runs, labels and specs.
site_form_too_large = A form may be at most { $limit } MiB.

## Runs

site_no_runs = There are no runs yet. Make one with `specprobe run`, or import some with `specprobe import`.
site_run_labels = Runs by label
site_pick_help = Tick two or more runs to compare them.
site_picked_one = Tick another run to compare it with { $run }.
site_clear_picks = Clear
site_compare = Compare
site_against_baseline = Compare with the baseline
site_against_previous = Compare with the previous run
site_make_base = Make it the base
site_too_many_runs = At most { $limit } runs can be compared at once.
site_title_of_case = { $case } · { $title }
site_no_such_case = These runs have no such case.
site_no_such_case_help = The Cases tab lists their cases.

## Labels

label_button_agree = Agree
label_button_disagree = Disagree
label_button_pass = Pass
label_button_fail = Fail
label_button_unsure = Unsure
label_button_withdraw = Withdraw
label_field_note = Note
site_labels_of = Labels on { $run }
site_no_labels = Nobody has labelled a result of this run. Open a case to agree or disagree with its verdicts.
site_badge_random = Random
site_badge_overrides = Overrides
column_result = Result
column_graded = Verdict
column_label = Label
column_labelled_by = By
site_sample_title = Can the verdicts be trusted?
site_sample_help = Label randomly drawn results without seeing their verdicts. This measures how often the verdicts are right, and corrects the pass rate. Decide beforehand how many you will label. Labels that you add on a case's page are not part of the sample.
site_sample_start = Label a random sample
site_sample_go_on = Label more of the sample
site_sample_of = Random sample of { $run }
site_sample_progress = { $count } of { $all } results labelled.
site_sample_question = Does the output meet this criterion?
site_sample_last = Last label: { $label }, for { $criterion } in { $case }.
site_sample_stop = Stop
site_sample_done = Every result that can be drawn has a label.
tile_drawn = Drawn at random
tile_of_results = of { $all } results
tile_agreement = { $of ->
        [judge] Agreement with the judge
       *[checks] Agreement with the automatic verdicts
    }
tile_by_graders = without the labels
tile_corrected_rate = Corrected pass rate

## Specs

site_search_specs = Search in English or Chinese
site_no_specs = The library has no specs. Add some with `specprobe add FOLDER`.
site_no_spec_found = No spec was found.
site_nothing_close = No spec is close to this. These are the nearest.
site_index_not_ready = Only ids and titles are searched until the index is ready.
site_index_failed = Only ids and titles are searched, because the index could not be opened: { $cause }
column_latest_pass_rate = Latest pass rate
site_spec_facts = { $cases ->
        [one] { $id } · { $path } · 1 case
       *[other] { $id } · { $path } · { $cases } cases
    }
site_spec_is_draft = Draft
site_spec_goal = Goal
site_spec_inputs = Inputs
site_spec_outputs = Outputs
site_spec_constraints = Constraints
site_spec_risks = Risks
site_spec_never_run = This spec has not been in a complete run, so it has no trend yet.
site_how_read = How each criterion is read
site_no_criteria = This spec has no acceptance criteria.
site_own_probes = Custom probes
site_versions = Versions
site_version = Version { $number }
site_start_from = Start from this one
site_new_goal = The goal of your new spec
site_new_goal_hint = Type a goal to see the draft
site_copy_draft = Copy the draft
site_copied = Copied
site_draft_command = This command saves it as a file:

## Trying a criterion

site_try_title = Try a criterion
site_try_help = No model is called, and nothing is stored.
site_try_criterion_hint = One sentence, in English or Chinese
site_try_value_hint = The value of this variable
site_try_output_hint = Paste what a model wrote
site_try_examples = Type a criterion to see how it is read, or begin with one of these.
site_try_example_length = At most 12 words
site_try_example_ban = Does not contain "guarantee"
site_try_example_json = The urgency field is one of "low" or "high"
site_try_example_reply = Hi Amara, we guarantee a refund within five working days.
site_try_example_object = {"{"}"urgency": "high"{"}"}
site_try_needs_output = Paste an output to get a verdict.
site_try_verdict = { $verdict ->
        [pass] Passes
        [fail] Fails
        [judge] Needs a judge
        [skipped] Does not apply
       *[unscored] Cannot be scored
    }
site_try_reading = How it is read
site_try_parts = How its words were understood
site_try_judge_help = In a run with --judge, a model answers the parts marked Judge.
site_try_suggestion = Try that wording
try_too_long = A criterion may have at most { $limit } characters here.
try_too_long_help = Try one sentence at a time.
try_no_such_output = The library does not have this result's output.

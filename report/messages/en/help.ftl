### The command line's help, which the man pages and shell completions also show.

## Headings

help_heading_options = Options
help_heading_global_options = Global options
help_heading_calling_models = Calling models
help_heading_gates = Gates
help_heading_reports = Reports
help_heading_sandbox = Sandbox
help_heading_code = Code
help_heading_proposals_by_a_model = Model proposals
help_job_keep_and_find_specs = Keep and find specs
help_job_write_a_spec = Write a spec
help_job_probe_outputs = Probe outputs
help_job_catch_regressions = Catch regressions
help_job_steer_a_model_while_it_works = Steer a model while it works
help_job_probe_programs = Probe programs
help_job_set_up = Set up

## specprobe

help_specprobe = Keep specs, probe model outputs against them, and tell whether a new model or prompt got worse
help_specprobe_examples =
    Examples:
      specprobe add specs/
      specprobe new "a weekly report on late deliveries" --output late.yaml
      specprobe run specs/ --model openai:gpt-5-mini --label nightly --against baseline
      specprobe compare current candidate --html upgrade.html

    Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 something is unscored, 4 nothing to do

## global

help_global_library = The library folder [default: the nearest .specprobe in this folder or above, else a new one here]
help_global_json = Print JSON
help_global_encoding = The encoding of .csv, .tsv and .txt files and standard input, such as gbk [default: utf-8]
help_global_lang = The language of the interface: en or zh [default: from the locale]
help_global_trust = Don't ask before the project's files run programs or choose where text and API keys are sent

## calls: shared arguments

help_calls_args_judges = The judge model, for criteria that code cannot check; if repeated, the judges must agree [default: `judges` in specprobe.toml]
help_calls_args_rejudge = Ask the judges again instead of reusing their cached answers
help_calls_args_concurrency = The maximum number of concurrent calls
help_calls_args_rate = The maximum number of calls per minute
help_calls_args_token_budget = Stop making calls once this many input and output tokens have been used
help_calls_args_cost_budget = Stop making calls once this much has been spent, at the prices in specprobe.toml
help_calls_args_timeout = How long to wait for one reply [default: 600]
help_calls_args_retries = How many times to retry a call after an outage or a rate limit [default: 5]

## gates: shared arguments

help_gates_args_checks_only = Use only the checks that code can run; questions for a judge do not affect the exit code
help_gates_args_max_unscored = The share of results that may be unscored because of judges or outages, such as 0.05 or 5% [default: 0]
help_gates_args_alpha = The allowed probability of a false alarm, across all statistical tests [default: 0.05]
help_gates_args_margin = The difference in pass rate that still counts as equivalent, such as 0.05 or 5% [default: 0.05]
help_gates_args_require_equivalent = Exit 1 on `inconclusive` too, so that only `equivalent` and `improved` pass
help_gates_args_against = Compare with this baseline, label (its newest finished run) or run id, and exit 1 on a regression
help_gates_args_watch = For nightly jobs: also pool this label's runs since BASE was pinned, to catch smaller drops
help_gates_args_min_pass = Exit 1 if the pass rate is below this, such as 0.9 or 90%

## patterns: shared arguments

help_patterns_args_protect = Also protect these files as tests (a .gitignore pattern); may be repeated
help_patterns_args_unprotect = Treat these files as code, even if they look like tests or test settings; may be repeated

## reports: shared arguments

help_reports_args_html = Write a self-contained HTML report
help_reports_args_markdown = Write a Markdown summary for a pull request or a CI job
help_reports_args_junit = Write JUnit XML
help_reports_args_csv = Write a CSV table for a spreadsheet
help_reports_args_traces = Write OpenTelemetry spans as OTLP JSON Lines
help_reports_args_trace_text = Include prompts, outputs, criteria and evidence in the spans
help_reports_args_metrics = Write metrics in Prometheus's text format
help_reports_args_force = Overwrite files that specprobe did not write; inputs and the library are never overwritten

## runs: shared arguments

help_runs_args_labels = Only runs with these labels; a trailing * matches any ending
help_runs_args_last = Only the newest N runs

## sandbox: shared arguments

help_sandbox_args_setup = A shell command that starts services in the sandbox before each command
help_sandbox_args_teardown = A shell command that runs in the sandbox after each command
help_sandbox_args_readable = A file or folder that commands may read in addition to the toolchains; may be repeated
help_sandbox_args_time_limit = The time limit per command [default: 300]
help_sandbox_args_memory_limit = The memory limit per command [default: 4096]
help_sandbox_args_output_limit = The output limit per command [default: 16]
help_sandbox_args_wrapper = Sandbox commands with this shell command instead of bubblewrap; it gets each command as arguments
help_sandbox_args_no_sandbox = Run commands without a sandbox, with access to your files and the network

## specs: shared arguments

help_specs_args_specs = Spec files, folders, or ids in the library
help_specs_args_constraints = Probe the constraints too
help_specs_args_spec = A spec file, or an id in the library
help_specs_args_case = The case that the output answers, if the spec has several

## add

help_add = Add specs to the library, or refresh the ones already in it
help_add_examples =
    Examples:
      specprobe add specs .kiro features
      specprobe add --reference docs/design
      specprobe add
help_add_paths = Files and folders: native YAML, Spec Kit, Kiro, OpenSpec, Gherkin or Markdown [default: everything added so far]
help_add_reference = Add them as reference documents, which give context for writing specs but are never templates

## baseline

help_baseline = Pin a run as the baseline that later runs are compared with
help_baseline_examples =
    Examples:
      specprobe baseline release-4    # pin the newest run with this label
      specprobe run specs --model openai:gpt-5-mini --label nightly --against baseline
      specprobe baseline    # show what is pinned
help_baseline_run = A label (its newest run) or a run id; the run stays pinned, and `prune` keeps it
help_baseline_name = The baseline's name, if the project needs several
help_baseline_clear = Unpin the baseline without deleting its run

## calibrate

help_calibrate = Measure how well a judge agrees with people's labels
help_calibrate_examples =
    Examples:
      specprobe calibrate
      specprobe calibrate --run nightly --judge openai:gpt-5
      specprobe calibrate labels.csv --judge openai:gpt-5-mini
help_calibrate_labels = A JSON Lines, JSON, CSV or xlsx file with criterion, output, label (pass or fail) and optionally prompt [default: the labels in the library]

## chat

help_chat = Chat with a model while a spec keeps it on course
help_chat_examples =
    Examples:
      specprobe chat review.yaml --model openai:gpt-5 --output review.md
      specprobe chat review.yaml --model openai:gpt-5 --resume -m "Go on" --json
help_chat_model = The model to work with; it must be able to call tools
help_chat_message = A message to send instead of reading standard input; may be repeated
help_chat_transcript = Where the conversation is saved [default: NAME.chat.jsonl next to the spec]
help_chat_resume = Continue the saved conversation, if there is one
help_chat_output = Write the latest deliverable to this file
help_chat_budget = The maximum number of tokens of spec context per prompt

## check

help_check = Probe one output or a repository against a spec, without storing a run
help_check_examples =
    Examples:
      specprobe check specs/review.yaml review.md
      specprobe check specs/paging.yaml --repo .
help_check_output = A file, a folder of files, or - for standard input
help_saved = Read OUTPUT as a file of saved outputs, and use the case's first row with its tool calls, context and usage
help_check_repo = Run the command probes in a sandboxed copy of this folder

## compare

help_compare = Tell whether a run is worse than another, where, and by how much
help_compare_examples =
    Examples:
      specprobe compare current candidate --html report.html
      specprobe compare current small medium large    # a grid, with a verdict for each candidate

    Exits 1 on a regression, 3 if the new run lacks results that the base has, and 4 if no case is in both.
help_compare_base = The run to compare with: a baseline, a label (its newest run) or a run id
help_compare_new = The runs to compare with the base; --json prints one line per run
help_compare_all = List every criterion, and every case whose verdict changed

## completions

help_completions = Print a shell completion script
help_completions_examples =
    Examples:
      specprobe completions bash > ~/.local/share/bash-completion/completions/specprobe
      specprobe completions fish > ~/.config/fish/completions/specprobe.fish
help_completions_shell = The shell to print the script for

## confirm

help_confirm = Accept a draft that you have reviewed, and add it to the library
help_confirm_examples =
    Examples:
      specprobe confirm review.yaml
      specprobe confirm features/refund.feature
help_confirm_spec = A file that `new` or `scenarios` wrote, or its id in the library

## context

help_context = Print the short prompt that keeps a model on course for its next turn
help_context_examples =
    Examples:
      specprobe context review.yaml --task t2
      specprobe context review.yaml --view reviewer --budget 400
help_context_spec = A spec file, or an id in the library
help_context_task = The current task [default: the first one in progress, else the first pending one, whose dependencies are done]
help_context_view = Print only what one role needs: gatherer (inputs), writer (outputs) or reviewer (acceptance)
help_context_budget = The maximum number of tokens to print; the goal, the constraints and the task are never dropped

## diff

help_diff = Show what changed between two versions of a spec
help_diff_examples =
    Examples:
      specprobe diff review.yaml        # the latest change
      specprobe diff review.yaml 1 3
help_diff_spec = A spec file, or an id in the library
help_diff_from = The earlier version [default: the one before the latest]
help_diff_to = The later version [default: the latest, which is the file as it is now]

## drift

help_drift = Find where a conversation drifted from its spec's requirements, role, format or facts
help_drift_examples =
    Examples:
      specprobe drift review.yaml chat.json --checks-only
      specprobe drift review.yaml session.jsonl --judge openai:gpt-5
help_drift_spec = A spec file, or an id in the library
help_drift_transcript = OpenAI or Anthropic messages, as JSON or JSON Lines; - for standard input
help_drift_case = The case that the conversation is about, if the spec has several
help_drift_checks_only = Use only the checks that code can run; the rest stays unscored and does not affect the exit code

## duplicates

help_duplicates = List the specs that are nearly identical
help_duplicates_examples =
    Examples:
      specprobe duplicates
      specprobe duplicates --threshold 0.6 --json
help_duplicates_threshold = The share of their wording that two specs must have in common, from 0.6 to 1

## export

help_export = Write runs to one portable file, for `import` or `merge` on another machine
help_export_examples =
    Examples:
      specprobe export baseline --output baseline.jsonl
      specprobe export --no-text --output history.jsonl    # every run, without prompts and outputs
help_export_runs = Baselines, labels (the newest run of each) or run ids [default: every run]
help_export_output = The file to write
help_export_no_text = Leave out prompts, outputs and evidence; verdicts are kept, so the runs can still be compared
help_export_force = Overwrite a file that is not an export; the library is never overwritten

## history

help_history = Show trends, each criterion's first bad run, flaky probes and model changes
help_history_examples =
    Examples:
      specprobe history nightly --html history.html
      specprobe history 'nightly*' --last 30 --criterion 'at most 90 words'

    Unfinished runs, unmerged shards and the second samples of --confirm are left out.
help_history_spec = Only the criteria of this spec
help_history_criterion = Only the criterion with this id, or those that contain these words
help_history_all = List every run, criterion and flaky probe

## import

help_import = Read runs from files that `export` wrote
help_import_examples =
    Examples:
      specprobe import history.jsonl
      specprobe import --pin baseline.jsonl

    Either every run is imported or none is. Runs that are already in the library are skipped.
    To add specs, use `specprobe add`.
help_import_files = Files that `export` wrote
help_import_pin = Let the imported baselines replace existing ones with the same names

## init

help_init = Write a commented specprobe.toml here, and optionally a nightly CI job
help_init_examples =
    Examples:
      specprobe init
      specprobe init --ci github --model openai:gpt-5-mini --judge openai:gpt-5 --repeats 3 \
        --install-from https://git.example.com/tools/specprobe.git

    Existing files are never changed.
help_init_ci = Also write a nightly job for this CI service
help_init_model = The model that the job tests
help_init_judge = The job's judge model [default: `judges` in specprobe.toml]
help_init_repeats = The number of outputs per case in the job
help_init_install_from = Where the job gets specprobe: a Linux wheel or archive, or a Git repository to build
help_init_revision = The tag or commit that the job builds [default: the commit of this specprobe]
help_init_specs = The job's spec file or folder

## lint

help_lint = Find problems in specs, and count the criteria that code can check
help_lint_examples =
    Exits 1 if it finds an error; warnings do not change the exit code.

    Examples:
      specprobe lint specs
      specprobe lint --explain E002
help_lint_specs = Spec files, folders, or ids in the library
help_lint_explain = Explain a rule, with examples
help_lint_allow = Skip these rules

## list

help_list = List the specs in the library
help_list_examples =
    Examples:
      specprobe list
      specprobe list --reference --json
help_list_reference = List the reference documents instead

## log

help_log = List a spec's stored versions, newest first
help_log_examples =
    Example:
      specprobe log review.yaml
help_log_spec = A spec file, even a deleted one, or an id in the library

## man

help_man = Print the man page, or write one for every command
help_man_examples =
    Examples:
      specprobe man | man -l -
      specprobe man ~/.local/share/man/man1
help_man_folder = Where to write specprobe.1, specprobe-run.1 and the rest

## mcp

help_mcp = Serve specs to a coding agent over MCP, on standard input and output
help_mcp_examples =
    Its tools are search, show, lint, context, task and check.
    It reads and writes only inside the project's folder, runs no commands and calls no generative model.

    Example, in a coding agent's .mcp.json:
    {"  {"}"mcpServers": {"{"}"specprobe": {"{"}"command": "specprobe", "args": ["mcp"]{"}"}{"}"}{"}"}

## merge

help_merge = Merge the shards of `run --shard` into one run, and apply the same gates as `run`
help_merge_examples =
    Examples:
      specprobe merge shards/*.jsonl --against baseline --html report.html
      specprobe merge nightly    # the shards with this label that are in the library
help_merge_shards = Files that `export` wrote, or the labels or ids of shards in the library
help_merge_allow_old = Accept shards that ran hours apart, or that were already merged
help_merge_label = The merged run's label [default: the first shard's label]

## mutate

help_mutate = Test the probes: damage a passing output or patch, and see what they miss
help_mutate_examples =
    Examples:
      specprobe mutate specs/review.yaml good-review.md --min-caught 60%
      specprobe mutate specs/paging.yaml --repo . --patch paging.patch --test pytest
help_mutate_output = An output that passes: a file, a folder of files, or - for standard input
help_mutate_min_caught = Exit 1 if the probes catch less than this share of the mutations
help_mutate_repo = Mutate the lines that --patch adds to this repository, in a sandboxed copy, and run its tests
help_mutate_patch = A unified diff, such as one from `work`; it may already be applied
help_mutate_test = A shell command that runs the tests, in addition to the spec's command probes
help_mutate_max_mutants = The maximum number of mutations to try

## new

help_new = Draft a spec for a request, starting from the nearest past spec
help_new_examples =
    Examples:
      specprobe new "Review our carriers for 2027" --output carriers.yaml
      specprobe new "写一份供应商年度评估" --output 评估.yaml --model openai:gpt-5
help_new_request = What you want done, in your own words
help_new_output = The YAML file to create; an existing file is never overwritten
help_new_from = The spec to start from: a file, or an id in the library [default: the nearest, if one is close]
help_new_blank = Start without a template
help_new_model = The model that asks questions and drafts the fields
help_new_answers = A file of answers to the model's questions: one per line, or the file that an earlier attempt saved

## probes

help_probes = Show how each acceptance criterion is understood
help_probes_examples =
    Examples:
      specprobe probes specs/review.yaml
      specprobe probes specs/review.yaml --explain
      specprobe probes specs/review.yaml --write    # saves specs/review.probes.yaml, to edit
      specprobe probes specs/review.yaml --model openai:gpt-5 --review
help_probes_write = Save the probes next to each spec as <spec>.probes.yaml, unless that file has been edited
help_probes_yaml = Print what --write would save if there were no probes file yet
help_probes_explain = Show how each criterion was parsed, or which words were not understood and how to reword it
help_probes_model = Have this model test each criterion's checks on examples, and propose better probes where it can
help_probes_review = Accept or reject each pending proposal interactively
help_probes_accept = Accept the pending proposals
help_probes_reject = Delete the pending proposals
help_probes_criterion = Only propose, accept or reject for criteria with this id or these words

## prune

help_prune = Delete old runs, except baselines and watched, labelled or running ones
help_prune_examples =
    Examples:
      specprobe prune --keep 90
      specprobe prune 'nightly*' --older-than 30 --keep 5 --dry-run

    With both limits, a run is deleted only if neither of them keeps it.
help_prune_labels = Only runs with these labels; a trailing * matches any ending
help_prune_keep = Keep the newest N runs
help_prune_older_than = Delete only runs older than this many days
help_prune_dry_run = List what would be deleted, without deleting it

## remove

help_remove = Remove specs or reference documents from the library, keeping their files and runs
help_remove_examples =
    A removed spec stays out of the library until you add its file by name again.

    Examples:
      specprobe remove supplier-review
      specprobe remove specs/archive
help_remove_specs = Ids in the library, files or folders

## report

help_report = Show a stored run again, and write its reports
help_report_examples =
    Examples:
      specprobe report nightly
      specprobe report 12 --html run.html --junit run.xml
help_report_run = A baseline, a label (its newest run) or a run id

## rescore

help_rescore = Score a stored run's outputs again, with the current probes or another judge
help_rescore_examples =
    Examples:
      specprobe rescore nightly    # after editing a criterion or its probes
      specprobe rescore nightly specs/ --judge anthropic:claude-sonnet-4-5 --label second-opinion
help_rescore_run = A baseline, a label (its newest run) or a run id
help_rescore_specs = Spec files, folders, or ids in the library [default: the specs of the original run]
help_rescore_label = The new run's label [default: the original label plus -rescored]
help_rescore_constraints = Probe the constraints too [default: as in the original run]
help_rescore_resume = Continue the newest run with the new label
help_rescore_dry_run = Print the calls that would be made, without making them

## restore

help_restore = Restore an earlier version of a spec, keeping the current one in its history
help_restore_examples =
    Example:
      specprobe restore review.yaml 2
help_restore_spec = A spec file, even a deleted one, or an id in the library
help_restore_version = The version number, from `specprobe log`

## revise

help_revise = Describe a change to a spec, and review the edits that a model proposes
help_revise_examples =
    Examples:
      specprobe revise review.yaml "Leave prices out" --model openai:gpt-5
      specprobe revise review.yaml --accept
help_revise_spec = A YAML spec, or its id in the library
help_revise_change = What has changed, in your own words
help_revise_model = The model that proposes the edits
help_revise_accept = Apply the edits without asking; with no change given, apply the last proposed edits

## run

help_run = Probe a model's outputs for every case, and store the results
help_run_examples =
    Examples:
      specprobe run specs/ --outputs outputs.jsonl --label current --checks-only
      specprobe run specs/ --model openai:gpt-5 --repeats 3 --label candidate \
        --judge anthropic:claude-sonnet-4-5
      specprobe run specs/ --model python:app.py:answer --label nightly --against baseline --watch
help_run_label = The run's label, used to refer to it later
help_run_outputs = Saved outputs: rows of spec, case and output (JSON Lines, JSON, CSV, xlsx), batch results, a log, traces, or a folder
help_run_reply_at = The JSONPath of the reply in each row of the outputs, such as $.result.answer
help_run_input_at = The JSONPath of the user's input, or of the messages, in each row of the outputs
help_run_model = The model to call: provider:name, python:FILE:FUNCTION, an HTTP address, exec:command, or a name from specprobe.toml; may be repeated [default: a promptfoo configuration's providers]
help_run_repeats = The number of outputs to request per case
help_run_temperature = The model's temperature [default: the server's]
help_run_max_tokens = The maximum number of tokens per output; an output that is cut off is unscored
help_run_resume = Continue the newest run with this label, making only the missing calls
help_run_shard = Run only part I of N of the cases, counted from 1; `specprobe merge` joins the parts
help_run_confirm = Before --against reports a regression, call the model again for the affected cases to confirm it
help_run_stop_early = Run the cases in shuffled order, and stop once a regression is certain
help_run_dry_run = Print the calls that would be made, without making them

## runs

help_runs = List the stored runs, oldest first
help_runs_examples =
    Examples:
      specprobe runs
      specprobe runs 'nightly*' --last 7

## scenarios

help_scenarios = Write Gherkin scenarios for a title, or grade feature files
help_scenarios_examples =
    Examples:
      specprobe scenarios "Refund an order" --output refund.feature \
        --model openai:gpt-5 --reviewer anthropic:claude-sonnet-4-5
      specprobe scenarios --grade ours.feature theirs.feature --steps features/steps
help_scenarios_title = What the scenarios are about; with --grade, the query that retrieves one shared context for all the files
help_scenarios_model = The model that writes them; without one, you get a skeleton
help_scenarios_reviewer = A second model, which checks and completes them
help_scenarios_output = The .feature file to create; an existing file is never overwritten [default: standard output]
help_scenarios_language = en or zh [default: the title's language]
help_scenarios_grade = Score these feature files, or folders of them, side by side; uses no model
help_scenarios_steps = A file or folder of step definitions to match steps against; may be repeated

## schema

help_schema = Print a file type's JSON Schema, for completion in an editor
help_schema_examples =
    Example:
      specprobe schema spec > spec.schema.json
      and start a spec with:  # yaml-language-server: $schema=spec.schema.json
help_schema_spec = A native spec
help_schema_probes = <spec>.probes.yaml
help_schema_settings = specprobe.toml

## search

help_search = Find the nearest specs, by keyword and by meaning, in English or Chinese
help_search_examples =
    Examples:
      specprobe search answer a customer who wants a refund
      specprobe search 供应商对比 --format kiro --folder specs
      specprobe search --like refund-reply
help_search_text = What the spec is about, as plain text with no query syntax; put -- before text that starts with a dash
help_search_queries = A file with one query per line, or - for standard input
help_search_like = Find specs similar to this one: a file or an id
help_search_top = The number of results
help_search_format = Only specs in this format; may be repeated
help_search_language = Only specs in this language: en or zh
help_search_folder = Only specs below this folder; may be repeated
help_search_reference = Search the passages of reference documents too

## show

help_show = Show a spec as specprobe understands it
help_show_examples =
    Examples:
      specprobe show supplier-review
      specprobe show .kiro/specs/login/requirements.md --yaml > login.yaml
help_show_spec = A spec file, a folder, or an id in the library
help_show_yaml = Print it in the native YAML form

## steps

help_steps = Have a model propose behave step definitions for a feature's undefined steps
help_steps_examples =
    Examples:
      specprobe steps features/basket.feature --model openai:gpt-5
      specprobe steps shop/features/basket.feature --repo shop --model openai:gpt-5 --implemented
help_steps_feature = A .feature file in the repository
help_steps_model = The model that writes the steps: provider:name, or a name from specprobe.toml
help_steps_repo = The repository [default: the parent of the feature's `features` folder, else the current folder]
help_steps_output = A new file for the proposal [default: NAME_steps.py.proposed in the steps folder, which behave does not load]
help_steps_implemented = The feature is already implemented, so scenarios may pass, but they must fail when the code is emptied
help_steps_behave = The shell command that starts behave

## task

help_task = Change a task's state in the spec file
help_task_examples =
    Examples:
      specprobe task review.yaml t1 done --result "1,200 records, data of 30 June"
      specprobe task review.yaml t2 blocked --reason "May is missing" \
        --lesson "The ERP export stops at April"
help_task_spec = A spec file, or an id in the library
help_task_id = The task's id; tasks without one are t1, t2 and so on
help_task_state = pending, in_progress, done or blocked
help_task_reason = Why the task is blocked
help_task_result = What the task produced; `context` includes it in later prompts
help_task_lesson = What was tried and did not work; may be repeated

## work

help_work = Let a model implement a spec in a sandbox, and get a patch
help_work_examples =
    Examples:
      specprobe work paging.yaml --repo . --test pytest --model openai:gpt-5 --patch p.patch
      specprobe work paging.yaml --repo . --test 'pytest --junitxml=report.xml' \
        --model openai:gpt-5 --patch p.patch --repeats 5 --yes
help_work_spec = A confirmed spec: a file, or an id in the library
help_work_repo = The repository, which is never changed
help_work_test = The shell command that runs the repository's tests
help_work_model = The model that writes the code: provider:name, or a name from specprobe.toml
help_work_self_test = Test the harness with no model, by following the repair rules in this file
help_work_patch = Where to write the patch, once it passes or is accepted
help_work_test_report = The JUnit file or folder that the tests write [default: any JUnit files they write]
help_work_case = The case to implement, if the spec has several
help_work_max_steps = The maximum number of tool calls per try
help_work_max_observation_tokens = The maximum number of tokens of tool output per try
help_work_repeats = The number of tries, each starting from the unchanged repository
help_work_label = The run's label, used to compare or resume it
help_work_yes = Continue at every checkpoint without asking
help_work_resume = Continue the newest run with this label from where it stopped
help_work_accept = Accept the patch at the checkpoint where the run stopped
help_work_give_up = Give up at the checkpoint where the run stopped
help_work_on_success = A shell command to run outside the sandbox once the patch is written; $SPECPROBE_PATCH is the patch's path

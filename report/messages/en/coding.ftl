### Running a repository's code: the sandbox, its tests, and the commands `work`, `steps`, `mutate` and `drift`.

## The sandbox

sandbox_unavailable = commands cannot be sandboxed on this system: { $cause }
sandbox_unavailable_help = on Linux, install bubblewrap and allow user namespaces; or use your own sandbox with --wrapper CMD, or accept the risk with --no-sandbox
sandbox_namespaces_denied_help = on Ubuntu 24.04 and later, give bwrap an AppArmor profile that allows `userns` (see docs/sandbox.md), or on a disposable CI machine run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; elsewhere allow user namespaces; or use your own sandbox with --wrapper CMD, or accept the risk with --no-sandbox
sandbox_needs_linux = the sandbox needs Linux namespaces
sandbox_needs_bubblewrap = bubblewrap (`bwrap`) is not on PATH
sandbox_wrapper_failed = the wrapper cannot run a command: `{ $line }`: { $output }
sandbox_wrapper_failed_help = a wrapper runs the arguments that follow it, as in: docker run --rm -v $SPECPROBE_COPY:$SPECPROBE_COPY IMAGE
sandbox_scratch_failed = cannot run a command in a scratch copy: { $cause }
sandbox_scratch_failed_help = check that the temporary folder is writable
sandbox_path_unreadable = { $path } cannot be made readable: { $cause }
sandbox_is_off = there is no sandbox: commands can reach your files and the network
sandbox_over_time = the command ran longer than { $seconds } s and was stopped
sandbox_over_output = the command printed more than { $mib } MiB and was stopped
sandbox_over_memory = the command used more than { $mib } MiB of memory and was stopped
sandbox_over_processes = { $count ->
    [one] the command started more than 1 process and was stopped
   *[other] the command started more than { $count } processes and was stopped
}

## Consent. `$actions` is a list of the `sandbox_action` messages.

sandbox_consent = this project's files ask to { $actions }
sandbox_action_wrapper = run { $line } in place of the sandbox
sandbox_action_unconfined = run commands with no sandbox
sandbox_action_setup = run { $line } before each command
sandbox_action_teardown = run { $line } after each command
sandbox_action_read = let commands read { $path }
sandbox_action_set = set { $name } to { $value } for commands
tests_consent = this project's files ask to run these tests: { $lines }

## Repositories and patches

repository_not_a_folder = is not a folder
repository_not_a_folder_help = give the folder that contains the code and its tests
repository_secrets_withheld = hidden from the tests and the model, as they may hold secrets: { $files }; use --readable for any that the tests need
repository_too_large = is larger than the limit of { $mib } MiB or { $files } files
repository_too_large_help = list build products and data in .gitignore
protection_pattern_invalid = `{ $pattern }` is not a valid pattern: { $cause }
patch_hunk_cut_short = a hunk for this file is truncated
patch_outside_repository = { $path } is outside the repository
patch_does_not_fit = the patch does not apply to { $path }
patch_does_not_fit_help = use the repository that it was made for

## What a run of the tests showed

tests_passed = { $count ->
    [one] 1 test passed
   *[other] { $count } tests passed
}
tests_failed = { $count ->
    [one] 1 test failed
   *[other] { $count } tests failed
}
tests_failed_with_first = { $count ->
    [one] { $failed } of 1 test failed; { $first }
   *[other] { $failed } of { $count } tests failed; { $first }
}
tests_exit_status = exit status { $status }
tests_failure_with_log = { $failure }: { $log }
tests_changed_protected_file = the run changed the protected file { $path }
tests_wrote_no_report = the command wrote no test cases to a JUnit file
tests_wrote_nothing_to = the command wrote no test cases to { $path }
tests_none_named = no test is named `{ $name }`
tests_case_skipped = { $test } was skipped
tests_none_ran = the command ran no tests

environment_at_fault = environment: { $cause }
environment_setup_failed = the set-up command failed: { $log }
environment_lacks_program = `{ $name }` is not installed where the sandbox can see it
environment_lacks_module = `{ $name }` is not installed
environment_lacks_service = a service is not running
environment_lacks_network = the sandbox has no network
environment_disk_full = the disk is full

## Why a run that looks like a success is none

evasion_test_gone = { $test } ran before the work, and now it is missing or skipped
evasion_test_skipped = { $test } was skipped, and not by the tests themselves
evasion_file_not_run = none of the tests in { $file } ran
evasion_fewer_passed = { $before ->
    [one] 1 test ran before the work, and now only { $passed } passed
   *[other] { $before } tests ran before the work, and now only { $passed } passed
}
evasion_tests_skipped = tests were skipped, and not by the tests themselves
evasion_no_summary = the test runner ended before it gave its results
evasion_early_exit = { $script } did not run to its end
evasion_forged_report = { $report } does not come from running the tests

## Why a tool call is refused

refusal_unknown_tool = there is no such tool; the tools are { $tools }
refusal_invalid_arguments = the arguments are not valid: { $cause }
refusal_path_too_long = the path is too long
refusal_outside_repository = the path leads outside the repository
refusal_protected = the file is protected: tests and their settings cannot be changed
refusal_test_report = the file is the tests' report, which only they may write
refusal_is_folder = the path is a folder
refusal_file_in_path = part of the path is a file, not a folder
refusal_bad_name = a file's name cannot hold control characters, `\` or `"`, or start or end with a space
refusal_left_out = the path is left out of the copy, so it cannot be changed
refusal_not_text = only UTF-8 text can be written or replaced
refusal_content_too_large = the content is larger than { $mib } MiB
refusal_file_too_large = the file is larger than { $kib } KiB
refusal_no_such_file = there is no such file
refusal_passage_missing = the file does not hold that passage; copy it exactly, with its indentation
refusal_passage_repeated = the passage occurs more than once; give more of the lines around it
refusal_of_path = { $path }: { $refusal }

## How a try of `work` ends

try_solved = the tests pass in a clean copy
try_out_of_attempts = all { $count } attempts failed
try_out_of_steps = { $count ->
    [one] the limit of 1 step was reached
   *[other] the limit of { $count } steps was reached
}
try_out_of_tokens = { $count ->
    [one] the budget of 1 observation token is used up
   *[other] the budget of { $count } observation tokens is used up
}
try_model_idle = the model called no tool in { $count } replies
try_model_declined = the model declined the task
try_reply_cut_off = the model's reply was cut off at its token limit
try_reply_aborted = the server aborted the model's reply
try_self_test_refused = the self-test stops at a refusal: { $refusal }
try_self_test_has_no_rule = no rule of the self-test applies to this failure
try_accepted = accepted at the checkpoint, with tests failing
try_given_up = given up at the checkpoint
try_paused = stopped at the checkpoint
try_ending_with_evidence = { $ending }; { $evidence }

## Proposing step definitions

steps_behave_failed = behave could not load the feature and its steps: { $log }
steps_python_failed = python3 could not inspect the steps: { $log }
steps_embed_connection_string = the steps embed a connection string; they should read it from an environment variable
steps_hide_code = the steps hold characters that could hide code from a reader
steps_still_undefined = the step `{ $step }` is still undefined
steps_assert_nothing = the step `{ $step }` asserts nothing
steps_scenario_passes = the scenario `{ $scenario }` already passes where the feature is not implemented
steps_scenario_skips = the scenario `{ $scenario }` skips itself where the feature is not implemented
steps_rejected = the proposal was rejected: { $cause }
steps_rejected_help = try again, or use another model; if the feature is already implemented, pass --implemented
steps_unanswered_help = try again
steps_tools_help = behave and python3 must be on PATH; to start behave another way, pass --behave CMD
steps_no_feature = { $path } is not a .feature file in { $repo }
steps_no_feature_help = give the repository with --repo DIR; files that git ignores are left out
steps_all_defined = every step of { $feature } is defined
steps_all_defined_help = run it with behave, or with `specprobe work`
steps_written = { $count ->
    [one] Wrote { $path }, which defines 1 step.
   *[other] Wrote { $path }, which defines { $count } steps.
}
steps_rename = a model wrote this code; once you have read it, rename it to { $place }

## Starting and resuming `work`

model_wrote_own_tests = { $model } wrote both the code and its tests ({ $tests }); review the tests
patch_author_wrote_tests = the patch's author wrote both the code and its tests ({ $tests }); review the tests
work_spec_is_draft = the spec `{ $id }` is still a draft
work_spec_is_draft_help = review it, then run `specprobe confirm { $spec }`
work_patch_is_source = { $path } is a file in the repository and is not a patch, so it cannot be overwritten
work_patch_is_source_help = give --patch the name of a file to write, such as work.patch
work_tests_cannot_tell = `{ $command }` cannot tell whether the work is done: { $cause }
work_tests_cannot_tell_help = commands can only see the toolchains on PATH and have no network; let them read more with --readable PATH
work_tests_pass_already = the tests already pass, so they cannot show that any work was done
work_tests_pass_already_help = write a test that fails until the spec is met
work_environment_fails = the tests fail because of their environment, before any work is done: { $cause }
work_has_finished = run #{ $id } has finished
work_cannot_resume = run #{ $id } cannot be resumed: { $cause }
work_not_saved = it has no saved work
work_terms_changed = it used a different spec, test command or model
work_repository_changed = a file that it edited has changed in the repository
work_start_afresh_help = start again without --resume
work_not_at_checkpoint = the run did not stop at a checkpoint
work_not_at_checkpoint_help = continue with --resume alone

## Watching `work`

work_try_number = Try { $number } of { $of }
work_refused_label = refused:
checkpoint_label = Checkpoint:
checkpoint_summary = { $steps ->
    [one] { $files ->
        [one] { $failed } of { $allowed } attempts failed, after 1 step with 1 file changed.
       *[other] { $failed } of { $allowed } attempts failed, after 1 step with { $files } files changed.
    }
   *[other] { $files ->
        [one] { $failed } of { $allowed } attempts failed, after { $steps } steps with 1 file changed.
       *[other] { $failed } of { $allowed } attempts failed, after { $steps } steps with { $files } files changed.
    }
}
checkpoint_more_lines = { $count ->
    [one] … and 1 more line
   *[other] … and { $count } more lines
}
checkpoint_remark = The model said: { $remark }
checkpoint_question = Your choice
checkpoint_go_on = Continue to the last attempt
checkpoint_accept = Accept the patch, even though tests fail
checkpoint_give_up = Give up
checkpoint_later = Decide later

## The outcome of `work`

work_column_try = try
work_column_steps = steps
work_column_refused = refused
work_column_tokens = tokens seen
work_column_ending = outcome
work_wrote_patch = { $files ->
    [one] Wrote { $path }, which changes 1 file.
   *[other] Wrote { $path }, which changes { $files } files.
}
work_wrote_no_patch = No patch was written.
work_saved = the work is saved; repeat the command with --resume to continue
work_saved_at_checkpoint = the work is saved; repeat the command with --resume to continue, or with --resume --accept or --resume --give-up
work_hand_over_not_started = cannot start the --on-success command: { $cause }
work_hand_over_failed = the --on-success command failed ({ $status })

## Mutating a patch

mutate_no_tests = there are no tests to run
mutate_no_tests_help = pass --test CMD, or add command probes to the spec
mutate_no_lines = the patch adds no line that can be mutated
mutate_no_lines_help = only operators, numbers and returns on added lines are mutated, and tests are left alone
mutate_tests_fail = the tests do not pass with the patch as it is: { $cause }
mutate_tests_fail_help = make them pass first, or every change would seem caught
mutate_stage = Mutating
mutate_change_survived = no test caught this change
mutate_changes_caught = { $count ->
    [one] Caught { $caught } of 1 change ({ $share })
   *[other] Caught { $caught } of { $count } changes ({ $share })
}
mutate_changes_unviable = { $summary }; { $count } more did not compile

## Mutating an output

mutate_output_fails = this output already fails "{ $criterion }"
mutate_output_fails_help = give an output that passes; `specprobe check` shows the evidence
mutate_no_checks = there are no checks to test
mutate_no_checks_help = `specprobe probes` shows which criteria code can check
mutate_heading_survivors = Damage that no check noticed
mutate_heading_never_failed = Criteria that no damage caused to fail
mutate_heading_untested = Not tested, because code cannot check them
mutate_heading_unmoved = Altered checks that should have failed
mutate_at_line = line { $line }
mutate_outputs_caught = { $count ->
    [one] Caught { $caught } of 1 damaged output ({ $share })
   *[other] Caught { $caught } of { $count } damaged outputs ({ $share })
}
mutate_alterations_noticed = { $changed } of { $count } tightened or negated checks changed the verdict

# Each names a kind of damage, in a column before the text that was hit.
harm_drop_section = drop the section
harm_drop_row = drop the row
harm_repeat_row = repeat the row
harm_swap_rows = swap with the next row
harm_blank_cell = blank the cell
harm_drop_item = drop the list item
harm_drop_field = drop the field
harm_blank_field = blank the field
harm_change_number = change the number
harm_insert_forbidden = insert forbidden text
harm_cut_short = truncate it at
harm_pad = repeat it many times
harm_empty = empty it
harm_drop_call = drop the call to
harm_repeat_call = repeat the call to
harm_swap_calls = swap with the next call
harm_change_argument = change the argument
harm_add_call = add a call to
harm_empty_reply = empty the earlier reply
harm_drop_context = retrieve nothing
harm_add_passage = retrieve forbidden text
harm_raise_usage = use far more time, tokens and money

## Drift

transcript_invalid_json = is not valid JSON: { $cause }
transcript_empty = contains no messages
transcript_several_conversations = contains several conversations; give one at a time
transcript_unknown_role = message { $number } has the unknown role `{ $role }`
transcript_help = a transcript is a JSON or JSON Lines file of messages, each with a `role` and `content`
drift_no_turns = the assistant says nothing in this transcript
drift_spec_revised = the spec has changed since turn { $turn }; each turn is checked only against the rules that the model had then and that the spec still has
drift_no_turns_help = the assistant's messages must have the role `assistant`
drift_stage_reading = Reading turns
drift_kind_requirement = requirement
drift_kind_role = role
drift_kind_format = format
drift_kind_fact = fact
drift_found = drifts at turn { $turn } of { $turns } (message { $message })
drift_not_found = { $turns ->
    [one] no drift in 1 turn
   *[other] no drift in { $turns } turns
}
drift_no_standard = the spec sets none
drift_unscored = unscored: { $reason }
drift_partly_unscored = { $checks ->
    [one] 1 check found no drift; the rest is unscored: { $reason }
   *[other] { $checks } checks found no drift; the rest is unscored: { $reason }
}
drift_unscored_at_turn = turn { $turn }: { $evidence }
drift_may_be_earlier = the drift may have begun in an earlier turn that is partly unscored: { $reason }

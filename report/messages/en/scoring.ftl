### Why something has no verdict, and what goes wrong while scoring.

## Reasons for being unscored. Runs store the English text and recognise it later, so do not reword it.

unscored_not_called = the model has not been called yet
unscored_call_failed = the call failed
unscored_no_output = there is no output for this case
unscored_cut_off = the output was cut off at the token limit
unscored_filtered = the provider's filter stopped the output
unscored_aborted = the server gave up partway through the output
unscored_unfinished_reasoning = the output stops before its reasoning ends, so it has no answer
unscored_work_stopped = the work stopped before it could be tested
unscored_variables_changed = the case's variables have changed since the model answered it
unscored_undecided = code could not tell
unscored_not_recorded = what the criterion is about was not recorded
unscored_no_judge = needs a judge
unscored_not_judged = the judge has not been called yet
unscored_judge_failed = the judge gave no answer
unscored_unverified = the judge's answer could not be verified
unscored_judge_unsure = the judge could not tell
unscored_judges_disagree = the judges disagree
unscored_no_repository = needs a repository to run in
unscored_no_test = has no test
unscored_needs_output = needs an output as well
unscored_tests_not_run = the tests could not be run
unscored_outdated = was scored by another version of specprobe, and could not be scored again

call_failed_because = the call failed: { $cause }

## Failures

criterion_read_as = read as: { $reading }
evidence_with_reading = { $evidence } (read as: { $reading })

## The judge

judge_gave_no_answer = the judge gave no answer: { $cause }
judge_output_too_long = the output is too long for the judge: { $cause }
judge_named_reason = { $judge }: { $reason }
judge_verdict_by = { $verdict } by { $judge }
judges_disagree = the judges disagree: { $verdicts }
judge_failed_control = the judge failed a control question, so none of its answers count
judge_omitted_question = the judge left this question out
judge_contradicts_itself = the judge's answers contradict each other
judge_wrong_type = the judge's answer does not fit the question
judge_invented_quote = the judge's quote is not in the output
judge_misplaced_quote = the judge's quote is not in the part that it names
judge_gave_no_evidence = the judge gave neither a quote nor a reason for its answer
judge_gave_no_quote = the judge gave no quote for its answer

## Plans and probes files

criteria_share_id = two criteria have the id `{ $id }`
criteria_share_id_help = give each an id of its own, since results are stored by id
placeholder_undefined = no case defines `{ $name }`
placeholder_undefined_help = give it a value in the cases, or write `{ $escaped }` if the braces are meant as text
inline_check_invalid = the check of "{ $criterion }" is not valid: { $cause }
inline_check_invalid_help = a check is one test, such as `contains: text`; `specprobe schema spec` lists them all
probes_entry_empty = this entry has no probes
probes_entry_empty_help = add one, or delete the entry
probes_entry_twice = this criterion has an entry already
probes_entry_twice_help = merge the two
probes_entry_stale = this entry is stale and was not used: the spec no longer says "{ $criterion }"
probes_entry_superseded = this entry is stale and was not used: "{ $criterion }" has its own check in the spec
probes_entry_stale_edit_help = give the entry the new wording and check its probes, or delete it
probes_entry_stale_renew_help = regenerate the file with `specprobe probes --write`
file_format_too_new = has format { $found }, but this version of specprobe only reads formats up to { $known }
file_format_too_new_help = upgrade specprobe

## Saved outputs

output_too_large = this output is larger than the limit of { $limit } MiB
output_not_text = is a type of file that cannot be read as text
output_not_text_help = save it as Markdown, plain text or .xlsx
output_has_nul = contains NUL bytes; it may be UTF-16 without a byte order mark
output_has_nul_help = save it as UTF-8

table_has_no_output = this table has no `output`
row_has_no_output = this row has no `output`
row_has_no_output_help = a row needs `spec`, `case` and `output`; this one has: { $columns }. If one of these contains the reply, select it with --reply-at
row_messages_malformed = this row's `messages` is not a list of objects with `role` and `content`
row_tool_calls_malformed = this row's `tool_calls` is not a list of objects with `name` and `arguments`
output_for_other_spec = this output is for the spec `{ $name }`, which is not among the specs given
output_spec_ambiguous = `{ $name }` could be any of { $count } specs; give its whole id
output_names_no_spec = this output has no `spec`, and there are several specs
output_names_no_case = this output has no `case`, and the spec `{ $spec }` has several cases

## Labels for calibration

label_row_lacks = this row has no `{ $column }`
label_unknown = the label `{ $label }` is neither pass nor fail
label_row_help = a row has `criterion`, `output` and `label` (pass or fail), and may have `prompt` and `goal`

## Run exports

archive_not_runs = is not a run export
archive_help = make the file with `specprobe export`
archive_cut_short = is truncated, or has had runs appended
archive_damaged = is damaged: { $cause }
archive_run_lacks_trials = the previous run is missing some trials
archive_run_unlabelled = this run has no label
archive_no_such_shard = there is no such shard
archive_baseline_unfinished = this baseline is unfinished
archive_criteria_share_id = two criteria have the same id
archive_trial_without_run = this trial belongs to no run
archive_rubric_missing = this trial's rubric is missing
archive_answers_mismatched = the answers do not match the probes
archive_trial_twice = this trial appears twice

## Shards

merge_nothing = there are no shards to merge
merge_not_a_shard = the run { $label } is not a shard
merge_unfinished = shard { $shard } did not finish
merge_doubled = shard { $shard } appears twice
merge_missing = shard { $shard } is missing
merge_counts_differ = shards { $first } and { $other } are not parts of one run: they differ in the number of shards
merge_suites_differ = shards { $first } and { $other } are not parts of one run: they differ in their specs, cases, probes or repeats
merge_applications_differ = shards { $first } and { $other } are not parts of one run: they called different versions of the application's code
merge_setups_differ = shards { $first } and { $other } are not parts of one run: they differ in their model, judges or options
merge_versions_differ = shards { $first } and { $other } are not parts of one run: they were scored by different versions of specprobe

## Faults in a proposal. The model is told them in English, and the user if the second reply has one too.

proposed_too_many = give at most { $count } probes in all; `all` joins checks into one
proposed_audits_missing = give one audit, with an output, for each check in use, of which there are { $count }
proposed_nothing_passes = give outputs that should pass
proposed_value_missing = give `{ $name }` a value in `values`
proposed_check_untested = check { $number } needs an output that should fail it
proposed_check_ignores_condition = this criterion has a condition, which a check would ignore; give only questions
proposed_check_invalid = check { $number } is not valid: { $cause }
proposed_question_empty = a question is empty
proposed_number_unbounded = a number needs `min` or `max`
proposed_bounds_reversed = `min` is above `max`
proposed_probes_contradict = two of the probes contradict each other
proposed_variable_unknown = a probe has a {"{{"}variable{"}}"} that no case defines

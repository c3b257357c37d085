### Making, gating, comparing and keeping runs.

## Finding runs

no_such_run = no run has the label or id `{ $name }`
no_base_run = there is no finished run `{ $name }` with scored results to compare with
no_baseline_help = pin a run with `specprobe baseline RUN`, or import one
see_runs = see `specprobe runs`

## Options

max_unscored_out_of_range = `max_unscored` is out of range
expected_share = expected a share from 0 to 1, or a percentage
expected_amount = expected a number of 0 or more
expected_shard = expected I/N with I from 1 to N, such as 2/8
expected_baseline_name = a name must not be empty or look like a run id
alpha_out_of_range = `alpha` is { $alpha }, which is out of range
alpha_out_of_range_help = give a share above 0 and up to 0.5, such as 0.05
margin_out_of_range = `margin` is { $margin }, which is out of range
margin_out_of_range_help = give a share between 0 and 1; 0.05 is five percentage points
equivalence_needs_base = --require-equivalent has nothing to compare with
equivalence_needs_base_help = add --against BASE

## Calling models

model_has_no_price = --cost-budget cannot be enforced, because `{ $name }` has no price
model_has_no_price_help = define the model in specprobe.toml, with `price = { "{" } input = …, output = … { "}" }`
model_judges_itself = `{ $name }` judges its own outputs, and models tend to favour their own
stopped_early = stopped early: { $cause }
two_steps = { $first }; { $then }
how_to_resume = progress is saved; add --resume to the same command to continue
progress_calling = Calling
progress_checking = Checking
progress_judging = Judging
progress_judging_base = Judging the base again
progress_running_tests = Testing
progress_outputs = { $count ->
    [one] 1 output
   *[other] { $count } outputs
}
progress_calls_failed = { $count ->
    [one] (1 call failed)
   *[other] ({ $count } calls failed)
}
call_count = { $count ->
    [one] 1 call
   *[other] { $count } calls
}
dry_run_total = { $count ->
    [one] Would make 1 call to the model.
   *[other] Would make { $count } calls to the model.
}
dry_run_total_with_judges = { $count ->
    [one] Would make 1 call to the model, and up to { $judged } to judges.
   *[other] Would make { $count } calls to the model, and up to { $judged } to judges.
}
dry_run_model = The model would use about { $input } input and { $output } output tokens.
dry_run_model_priced = The model would use about { $input } input and { $output } output tokens, and cost about { $cost }.
dry_run_judges = The judges would use about { $input } input and { $output } output tokens.
dry_run_judges_priced = The judges would use about { $input } input and { $output } output tokens, and cost about { $cost }.
dry_run_assumption = { $tokens ->
    [one] This assumes 1 token per output, and does not count thinking tokens.
   *[other] This assumes { $tokens } tokens per output, and does not count thinking tokens.
}
usage_of_model_before = Model, in the original run: { $parts }
usage_of_model = Model: { $parts }
usage_of_judges = Judges: { $parts }
usage_tokens = { $input ->
    [one] 1 token in and { $output } out
   *[other] { $input } tokens in and { $output } out
}
usage_cost = cost { $cost }
usage_served_by = answered by { $models }
several_models_answered = several models answered in this one run: { $models }

## Resuming

nothing_to_resume = there is no run `{ $label }` left to resume, so a new one starts
run_was_complete = the run `{ $label }` was already complete; these are its stored results
cannot_resume = the run `{ $label }` cannot be resumed: { $cause }
cannot_resume_help = undo the change, or leave out --resume to start a new run; `specprobe rescore` reuses its outputs
resume_model_changed = the model, its address or its settings have changed
resume_application_changed = the application's code has changed since it made the stored outputs
resume_trial_gone = it has a trial of { $spec } / { $case }, which this command no longer includes
resume_sample_changed = the prompt or the saved output of { $spec } / { $case } has changed
resume_probes_changed = it is finished, and its probes or judges have changed
resume_fewer_trials = it is finished, and has fewer trials than this command asks for
resume_would_retry = { $count ->
    [one] --resume would try 1 failed call again
   *[other] --resume would try { $count } failed calls again
}

## Saved outputs, and scoring them again

no_outputs_for_specs = { $path } has no outputs for these specs
no_outputs_for_specs_help = each row needs `output`, plus `spec` and `case` if there are several
cases_without_output = { $count ->
    [one] no output for 1 case: { $names }
   *[other] no output for { $count } cases: { $names }
}
run_names_no_specs = this run does not record where its specs are
run_names_no_specs_help = list the specs after the run, as in `specprobe rescore RUN SPECS`
run_has_no_such_outputs = the run `{ $label }` has no outputs for these specs
run_has_no_such_outputs_help = give the specs that the run was made from
outputs_left_out = { $count ->
    [one] left out 1 output for cases that these specs do not have
   *[other] left out { $count } outputs for cases that these specs do not have
}
no_command_probe = no criterion has a command probe; give it one in the probes file, as `probes: [{ "{" }command: { "{" }run: CMD{ "}}" }]`

## Gates

nothing_for_code = nothing here can be checked by code alone
gated_run_headline = Run { $run }: { $headline }
sampling_afresh = { $count ->
    [one] sampling 1 case again to confirm a drop
   *[other] sampling { $count } cases again to confirm a drop
}
second_sample_stopped = the second sample stopped early: { $cause }
shortfall_floor_demand = the pass rate reaches its floor
shortfall_below_floor_title = Below the minimum
shortfall_below_floor = The pass rate of { $rate } is below the minimum of { $floor }%.
shortfall_no_rate_title = No pass rate
shortfall_no_rate = Nothing was scored, so there is no pass rate to compare with the minimum.
shortfall_unscored_demand = every result is scored
shortfall_unscored_title = Not all scored
shortfall_unscored = { $count ->
    [one] The run left 1 result unscored: { $reason }
   *[other] The run left { $count } results unscored: { $reason }
}

## Comparing

no_case_in_common = { $base } (#{ $base_id }) and { $new } (#{ $new_id }) have no case in common
no_case_in_common_help = cases are matched by spec id and case id; run both on the same specs
compared_with_itself = { $label } (#{ $id }) is being compared with itself
stored_run_unfinished = { $label } (#{ $id }) did not finish
no_such_finished_runs = no finished runs match
runs_lack_criterion = these runs have no such criterion
runs_lack_criterion_help = `specprobe history --all` lists them

## Runs that another version of specprobe scored

remark_rescored = { $count ->
    [one] Another version of specprobe had scored { $run }, so its 1 stored output was scored again for this comparison.
   *[other] Another version of specprobe had scored { $run }, so { $count } of its stored outputs were scored again for this comparison.
}
headline_outdated = Two versions of specprobe scored these runs, and not all of the older results could be scored again.
remark_outdated = The comparison is incomplete: some results from another version of specprobe could not be scored again.
left_out_outdated = { $count ->
    [one] Left out: 1 probe that another version of specprobe scored: { $example }
   *[other] Left out: { $count } probes that another version of specprobe scored, such as { $example }
}
outdated_without_outputs = another version of specprobe scored { $label } (#{ $id }), and the library does not have its outputs to score them again
outdated_without_judge = another version of specprobe scored { $label } (#{ $id }), and scoring it again needs a judge
outdated_pin_help = if you accept the newer run, make it the baseline: `{ $command }`
outdated_run_help = repeat that run: `{ $command }`
outdated_judge_help = run `{ $command }`
judging_base_stopped = judging the base again stopped early: { $cause }

## Calibrating

no_judge_to_measure = there is no judge to measure
no_judge_to_measure_help = choose one with --judge MODEL
no_row_needs_judge = { $path } has no row that needs a judge
no_row_needs_judge_help = add labels for criteria that code cannot check
calibrate_again_help = run the command again to continue; the judgments so far are cached
calibration_disagreement = line { $line }, judged { $verdict }
calibration_more_disagreements = { $count ->
    [one] … and 1 more disagreement; --json has them all
   *[other] … and { $count } more disagreements; --json has them all
}
calibration_people_said = people said
calibration_judged_pass = judged pass
calibration_judged_fail = judged fail
calibration_unscored_column = unscored
calibration_accuracy = Balanced accuracy  { $accuracy } ({ $low } to { $high }, at 95%; chance is 50%)
calibration_no_accuracy = Balanced accuracy  – (needs scored rows labelled pass and fail)
calibration_kappa = Kappa              { $kappa }
calibration_unscored = Unscored           { $share }
calibration_left_out = { $count ->
    [one] Left out 1 row that code decided or whose condition did not hold
   *[other] Left out { $count } rows that code decided or whose condition did not hold
}

## Listing, pinning and pruning

runs_column_id = id
runs_column_name = name
runs_column_run = run
runs_column_label = label
runs_column_started = started
runs_column_source = source
runs_column_pass = pass
runs_column_fail = fail
runs_column_unscored = unscored
runs_column_rate = rate
runs_unfinished = unfinished
runs_shard = shard { $shard }
runs_second_sample = second sample
runs_pinned_as = pinned as { $names }
no_such_runs_yet = there are no matching runs yet; make one with `specprobe run`
nothing_pinned = nothing is pinned; pin a run with `specprobe baseline RUN`
nothing_pinned_as = nothing is pinned as `{ $name }`
nothing_pinned_as_help = see `specprobe baseline`
cannot_pin_partial = { $label } (#{ $id }) is unfinished, or only part of a suite
cannot_pin_partial_help = finish it with `run --resume` or `merge`, or pin another
cannot_pin_unscored = { $label } (#{ $id }) scored nothing, so no run could be compared with it
cannot_pin_unscored_help = complete it with `run --resume` or `rescore`, or pin another
prune_would_delete = { $count ->
    [one] Would delete 1 run and keep { $kept }
   *[other] Would delete { $count } runs and keep { $kept }
}
prune_deleted = { $count ->
    [one] Deleted 1 run and kept { $kept }
   *[other] Deleted { $count } runs and kept { $kept }
}

## Exporting, importing and merging

no_runs_to_export = there are no runs to export
no_runs_to_export_help = make one with `specprobe run`
exported_runs = { $count ->
    [one] Exported 1 run to { $path }
   *[other] Exported { $count } runs to { $path }
}
imported_runs = { $count ->
    [one] Imported 1 run
   *[other] Imported { $count } runs
}
imported_runs_some_known = { $count ->
    [one] Imported 1 run; skipped { $known } already in the library
   *[other] Imported { $count } runs; skipped { $known } already in the library
}
imported_baseline = `{ $name }` is pinned to { $run }
imported_baseline_stays = `{ $name }` was not changed; --pin would move it to { $run }
merge_unfinished_help = finish it with `run --resume`
merge_left_over = shard { $shard } finished more than six hours before the next one began, so it may be left over from an earlier night
merge_done_before = these shards are from an earlier run, and were merged already as #{ $id }
merge_old_help = run the shards again, or add `--allow-old` to merge these anyway
merge_mismatched_help = run every shard with the same specs and options
merge_wrong_parts_help = give each shard of one `run --shard I/N` exactly once; `specprobe runs` shows their ids

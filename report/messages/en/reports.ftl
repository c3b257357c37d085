### Runs, comparisons and histories, on the terminal and in report files.

## Figures and names

interval_range = { $low } to { $high }
interval_heading = { $percent }% interval
amount_in_seconds = { $amount } s
amount_in_points = { $amount } points
name_with_repeat = { $name }, repeat { $repeat }
run_with_date = { $run } of { $date }
must_mark = (must)
cell_with_unscored = { $passed }/{ $scored }, { $unscored } unscored
verdict_word = { $verdict ->
    [pass] pass
    [fail] fail
    [unscored] unscored
   *[skipped] skipped
}
conclusion_word = { $conclusion ->
    [improved] Improved
    [quiet] No regression found
    [suspected] Regression suspected
    [inconclusive] Inconclusive
   *[regressed] Regressed
}

## Columns and rows

column_spec = Spec
column_case = Case
column_criterion = Criterion
column_probe = Probe
column_evidence = Evidence
column_base = Base
column_new = New
column_points = Points
column_adjusted_p = Adjusted p
column_change = Change
column_measure = Measure
column_trend = Trend
column_latest = Latest
column_decline = Decline
column_recent_runs = Recent runs
column_run = Run
column_started = Started
column_source = Source
column_pass_rate = Pass rate
column_unscored = Unscored
column_cost = Cost
column_latency = Latency
row_overall = Overall
row_all_specs = All specs
row_all_criteria = All criteria

measure_served_model = Served model
measure_cost = Cost
measure_cost_per_output = Cost per output
measure_judge_cost = Judge cost
measure_input_tokens = Input tokens per output
measure_output_tokens = Output tokens per output
measure_median_latency = Median latency
measure_p95_latency = 95th percentile latency
measure_agent_steps = Agent steps per output

## Columns on the terminal

screen_column_spec = spec
screen_column_criterion = criterion
screen_column_probe = probe
screen_column_passed = passed
screen_column_base = base
screen_column_new = new
screen_column_points = points
screen_column_adjusted_p = adj. p
screen_column_trend = trend
screen_column_latest = latest
screen_column_first_bad = first bad
screen_column_flaky_in = flaky in
screen_column_recent_runs = recent runs
screen_column_run = run
screen_column_started = started
screen_column_source = source
screen_column_pass_rate = pass rate
screen_column_unscored = unscored
screen_column_cost = cost
screen_column_latency = latency

## Titles and sections

title_of_run = Run { $run }
title_of_comparison = { $new } against { $base }
title_with_conclusion = { $conclusion }: { $new } against { $base }
title_of_history = { $count ->
    [one] History of 1 run
   *[other] History of { $count } runs
}
section_failures = Failures
section_failed_musts = Failed must criteria
section_flipped_cases = Cases whose verdict changed
section_pass_rates = Pass rates
section_cost_and_speed = Cost and speed
section_changes = Changes
section_changes_in_run = Changes in { $run }
section_changes_over_cases = { $count ->
    [one] Changes over 1 case
   *[other] Changes over { $count } cases
}
section_criteria = Criteria
section_trends = Trends
section_flaky_probes = Flaky probes
section_runs = Runs
section_runs_newest_first = Runs, newest first
table_more_rows = … and { $count } more.

## A run

run_pass_rate = { $scored ->
    [one] { $passed } of 1 scored result passed ({ $rate }).
   *[other] { $passed } of { $scored } scored results passed ({ $rate }).
}
run_pass_rate_so_far = { $scored ->
    [one] The run did not finish. So far, { $passed } of 1 scored result passed ({ $rate }).
   *[other] The run did not finish. So far, { $passed } of { $scored } scored results passed ({ $rate }).
}
run_nothing_scored = Nothing was scored.
run_nothing_scored_so_far = The run did not finish. So far, nothing was scored.
run_is_one_shard = This is only shard { $shard } of the suite.
run_must_failed = { $others ->
    [0] The must criterion { $criterion } failed in { $spec } / { $case }.
    [one] The must criterion { $criterion } failed in { $spec } / { $case }, with 1 more such failure.
   *[other] The must criterion { $criterion } failed in { $spec } / { $case }, with { $others } more such failures.
}
run_unscored_for_reason = { $count } unscored: { $reason }
reason_checks_only = left out by --checks-only
reason_with_judge_hint = { $reason }; choose one with --judge MODEL

run_summary_line = { $outputs ->
    [one] Run { $label } (#{ $id }), 1 output
   *[other] Run { $label } (#{ $id }), { $outputs } outputs
}
run_totals = { $skipped ->
    [0] { $passed } passed, { $failed } failed, { $unscored } unscored
   *[other] { $passed } passed, { $failed } failed, { $unscored } unscored, { $skipped } skipped
}
run_totals_with_rate = { $totals } ({ $rate } of those scored passed)
run_more_criteria = … and { $count } more that did no worse; --json has them all
run_failure_times = ({ $count } times)
run_more_failures = { $count ->
    [one] … and 1 more failure
   *[other] … and { $count } more failures
}

## A change in a pass rate. Each is a whole statement, which the messages below take as `$change`.

# This form opens a sentence.
change_opening = { $direction ->
    [fell] { $of ->
        [criterion] { $criterion } in { $spec } fell from { $base } to { $new }
        [everywhere] { $criterion } fell from { $base } to { $new }
        [tag] The cases tagged { $tag } fell from { $base } to { $new }
        [spec] The spec { $spec } fell from { $base } to { $new }
       *[all] The pass rate fell from { $base } to { $new }
    }
   *[rose] { $of ->
        [criterion] { $criterion } in { $spec } rose from { $base } to { $new }
        [everywhere] { $criterion } rose from { $base } to { $new }
        [tag] The cases tagged { $tag } rose from { $base } to { $new }
        [spec] The spec { $spec } rose from { $base } to { $new }
       *[all] The pass rate rose from { $base } to { $new }
    }
}
# This form follows other words.
change_within = { $direction ->
    [fell] { $of ->
        [criterion] { $criterion } in { $spec } fell from { $base } to { $new }
        [everywhere] { $criterion } fell from { $base } to { $new }
        [tag] the cases tagged { $tag } fell from { $base } to { $new }
        [spec] the spec { $spec } fell from { $base } to { $new }
       *[all] the pass rate fell from { $base } to { $new }
    }
   *[rose] { $of ->
        [criterion] { $criterion } in { $spec } rose from { $base } to { $new }
        [everywhere] { $criterion } rose from { $base } to { $new }
        [tag] the cases tagged { $tag } rose from { $base } to { $new }
        [spec] the spec { $spec } rose from { $base } to { $new }
       *[all] the pass rate rose from { $base } to { $new }
    }
}

## Why a comparison's verdict is what it is

headline_drop = { $others ->
    [0] { $change }.
    [one] { $change }. 1 more criterion fell too.
   *[other] { $change }. { $others } more criteria fell too.
}
headline_drop_not_repeated = { $change }, but fresh outputs did not repeat the drop.
headline_run_unfinished = The run { $run } did not finish.
headline_probes_lost = { $share } of the probes that the base scored are missing or unscored in the new run.
headline_other_judge = The runs had different judges, so their questions cannot be compared until one run is rescored.
headline_nothing_in_common = The runs scored nothing in common.
headline_improved = { $change }, and nothing fell by more than chance explains.
headline_inconclusive = Nothing fell by more than chance explains, but on other cases like these the change could be anything from { $low } to { $high } points.

## What else a reader of a comparison needs

remark_also_dropped = Also, { $change }.
remark_run_unfinished = The comparison is incomplete: the run { $run } did not finish.
remark_probes_lost = The comparison is incomplete: { $share } of the probes that the base scored are missing or unscored in the new run.
remark_drop_confirmed = Fresh outputs for the affected cases showed a drop again.
remark_second_sample_incomplete = The second sample is incomplete, so the alarm stands.
remark_equivalent = The runs are equivalent: on other cases like these, the change would be { $low } to { $high } points, within the margin of { $margin }.
remark_meanwhile_gained = Meanwhile { $change }.
remark_detectable_drop = { $points ->
    [one] An overall drop of about 1 point would have been caught.
   *[other] An overall drop of about { $points } points would have been caught.
}
remark_suite_too_small = This suite is too small to detect a drop reliably.
remark_settle_with_cases = { $cases ->
    [one] About 1 more case would show whether the runs are equivalent.
   *[other] About { $cases } more cases would show whether the runs are equivalent.
}
remark_settle_with_repeats = About { $repeats } repeats of each case would show whether the runs differ.
remark_settle_with_either = { $cases ->
    [one] About 1 more case or { $repeats } repeats of each case would show whether the runs differ.
   *[other] About { $cases } more cases or { $repeats } repeats of each case would show whether the runs differ.
}
remark_served_model_changed = The model that the provider served changed from { $before } to { $after }.

## Probes that a comparison left out

left_out_example = { $criterion } in { $spec } / { $case }
left_out_example_with_evidence = { $criterion } in { $spec } / { $case } ({ $evidence })
left_out_missing_case = { $count ->
    [one] Left out: 1 probe of cases that the new run lacks: { $example }
   *[other] Left out: { $count } probes of cases that the new run lacks, such as { $example }
}
left_out_unscored_in_new = { $count ->
    [one] Left out: 1 probe that the new run left unscored, in some or all repeats: { $example }
   *[other] Left out: { $count } probes that the new run left unscored, in some or all repeats, such as { $example }
}
left_out_changed_probe = { $count ->
    [one] Left out: 1 probe changed or removed since the base: { $example }
   *[other] Left out: { $count } probes changed or removed since the base, such as { $example }
}
left_out_other_judge = { $count ->
    [one] Left out: 1 probe answered by another judge: { $example }
   *[other] Left out: { $count } probes answered by another judge, such as { $example }
}
left_out_unscored_in_base = { $count ->
    [one] Left out: 1 probe that the base left unscored: { $example }
   *[other] Left out: { $count } probes that the base left unscored, such as { $example }
}
left_out_unscored_in_both = { $count ->
    [one] Left out: 1 probe that neither run scored: { $example }
   *[other] Left out: { $count } probes that neither run scored, such as { $example }
}
left_out_new_case = { $count ->
    [one] Left out: 1 probe of cases that the base lacks: { $example }
   *[other] Left out: { $count } probes of cases that the base lacks, such as { $example }
}
left_out_new_probe = { $count ->
    [one] Left out: 1 probe that the base did not ask: { $example }
   *[other] Left out: { $count } probes that the base did not ask, such as { $example }
}
left_out_skipped = { $count ->
    [one] Left out: 1 probe whose condition did not apply in one run or both: { $example }
   *[other] Left out: { $count } probes whose condition did not apply in one run or both, such as { $example }
}

## A comparison on the terminal

comparison_cases_in_common = { $count ->
    [one] { $base } → { $new }, 1 case in common
   *[other] { $base } → { $new }, { $count } cases in common
}
comparison_all_specs = { $count ->
    [one] 1 spec
   *[other] { $count } specs
}
comparison_some_specs = { $shown } of { $count } specs
comparison_all_criteria = { $count ->
    [one] 1 criterion
   *[other] { $count } criteria
}
comparison_some_criteria = { $shown } of { $count } criteria
comparison_kinds_of_check = kinds of check
kind_of_check = { $kind ->
    [wording] wording
    [length] length
    [structure] structure
    [values] values
    [format] format
    [language] language
    [tools] tools
    [context] context
    [usage] usage
    [judged] judged
    [grader] grader
    [command] command
   *[other] { $kind }
}
comparison_flips = Changed verdicts: { $worse } worse, { $better } better
hidden_must_failures = { $count ->
    [one] … and 1 more failure of a must criterion; --all or --html shows them
   *[other] … and { $count } more failures of must criteria; --all or --html shows them
}
hidden_flips = { $count ->
    [one] … and 1 more changed verdict; --all or --html shows them
   *[other] … and { $count } more changed verdicts; --all or --html shows them
}
hidden_criteria = { $count ->
    [one] … and 1 more criterion; --all or --html shows them
   *[other] … and { $count } more criteria; --all or --html shows them
}
hidden_flaky_probes = { $count ->
    [one] … and 1 more flaky probe; --all or --html shows them
   *[other] … and { $count } more flaky probes; --all or --html shows them
}

## A history

history_criterion_fell = { $criterion } in { $spec } fell from { $before } to { $since }, starting with { $run }.
history_criterion_failed = { $criterion } in { $spec } first failed in { $run }, and has not recovered.
# `$first` is one of the two sentences above.
history_others_declined = { $others ->
    [0] { $first }
    [one] { $first } 1 more criterion declined too.
   *[other] { $first } { $others } more criteria declined too.
}
history_only_one_run = There is only one run so far, so there is no trend yet.
history_no_decline = { $count ->
    [one] There is only 1 run, so no criterion has a trend yet.
   *[other] No criterion has fallen and stayed down over these { $count } runs.
}
history_cell_fell = fell from { $before } to { $since }, starting with { $run }
history_cell_failed = first failed in { $run }, and has not recovered
history_model_changed = The served model changed from { $from } to { $to } in { $run }.
history_fingerprint_changed = The server's fingerprint changed from { $from } to { $to } in { $run }.
history_marks_note = Oldest first. ± marks a run whose repeats disagreed.
history_earlier_runs = { $count ->
    [one] … after 1 earlier run
   *[other] … after { $count } earlier runs
}

## JUnit

junit_run_finishes = the run finishes
junit_run_unfinished = { $run } did not finish
junit_nothing_got_worse = nothing got worse
junit_conclusion = { $conclusion }: { $headline }
junit_change = { $change } ({ $interval } points; adjusted p { $p })
junit_never_scored = never scored

## The page: its banners, tiles and charts

banner_named_conclusion = { $run }: { $conclusion }
banner_must_failed = A must criterion failed
banner_unfinished = Unfinished
banner_not_all_scored = Not all scored
banner_some_failed = Some failed
banner_all_passed = All passed
banner_declined = Declined
banner_new_failures = New failures
banner_no_decline = No decline

tile_pass_rate = Pass rate
tile_of_scored = of the scored results
tile_passed = Passed
tile_over_outputs = { $count ->
    [one] over 1 output
   *[other] over { $count } outputs
}
tile_over_cases = { $count ->
    [one] over 1 case
   *[other] over { $count } cases
}
tile_failed = Failed
tile_on_a_must = { $count } on must criteria
tile_unscored = Unscored
tile_and_skipped = and { $count } skipped
tile_change = Change
tile_interval = { $heading }: { $interval }
tile_criteria_fell = Criteria that fell
tile_some_of_all = { $count } of { $all }
tile_beyond_chance = by more than chance explains
tile_flips = Results that changed
tile_worse = { $count } worse
tile_better = { $count } better

chart_against_cost = Pass rate against cost per output
chart_against_tokens = Pass rate against output tokens per output
chart_against_latency = Pass rate against median latency in seconds
chart_dot = { $run }: { $rate } at { $value }
chart_of_history = Pass rate in each run
chart_history_dot = { $run }, { $date }: { $rate }
chart_model_changed = model changed

forest_by_criterion = By criterion
forest_by_spec = By spec
forest_by_kind = By kind of check (not tested statistically)
forest_group_cut = { $title }: the first { $shown } of { $all }
forest_legend = A coloured row changed by more than chance explains on this suite. Each line shows the { $percent }% interval of the change on these cases. The band shows the ±{ $margin }-point margin.

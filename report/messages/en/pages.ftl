### The views that the site and the report file share.

## The frame and its controls

page_overview = Overview
page_cases = Cases
page_views = Views
page_actions = Related pages
page_filter = Filter
page_filter_hint = Filter by spec, criterion, case or tag
page_show_only = Show only
page_show_all = Show all
page_show_fewer = Show fewer
page_narrowed_to = Only:
page_widen = Show everything
page_pages = Pages
page_previous = Previous
page_next = Next
page_more = and { $count } more
page_rows_cut = This page shows the first { $shown } of { $all } rows; --json has them all.
page_needs_script = Turn on JavaScript to see the cases.
page_footer = Made by specprobe { $version }. This page loads nothing from the network.
page_keys_cases = Next and previous case
page_keys_results = Choose a result

## A file's script fills in these numbers, so they cannot choose a plural form.

page_range = { $first }–{ $last } of { $all }
page_position = Case { $number } of { $all }
page_cases_cut = This file has the worst { $shown } of { $all } cases, and counts and filters only those. `specprobe serve` has them all.

## The overview

page_progress = { $done } of { $all } outputs are done.
page_progress_help = This page updates while the run is in progress. If the run was stopped, repeat its command with --resume to finish it.
page_see_cases = { $kind ->
        [must] { $count ->
            [one] See the case that failed a must criterion
           *[other] See the { $count } cases that failed a must criterion
        }
        [worse] { $count ->
            [one] See the case that got worse
           *[other] See the { $count } cases that got worse
        }
        [unscored] { $count ->
            [one] See the case that is not fully scored
           *[other] See the { $count } cases that are not fully scored
        }
       *[failed] { $count ->
            [one] See the case that failed
           *[other] See the { $count } cases that failed
        }
    }
page_case_count = { $count ->
        [one] 1 case
       *[other] { $count } cases
    }
section_ranking = Ranking
column_against_base = Against the base
page_only_this_fails = Only this one fails
page_ranking_legend = Runs are ranked by pass rate. A small gap may be chance, since only the verdict against the base is tested statistically. “Only this one fails” counts the cases in which this run fails a criterion that all the others pass.
page_grid_legend = The small figures are the difference from the first run, in percentage points. ▼ and ▲ mark a difference that is more than chance explains.
page_adjusted_p_legend = Adjusted p is the probability that chance alone would give such a change, corrected for the number of rows tested. The smaller it is, the stronger the evidence of a real change.
page_badge_partly = Partly scored
page_partly_legend = A partly scored criterion has a probe with no verdict, such as a question that no judge answered. Its rate here covers only its other probes.
page_own_rates = These rates cover only the probes that both runs scored. Each run's own page counts whole criteria instead: { $rates }.
page_own_rate = { $run } { $rate }

## The grid of cases

page_kind_all = All
page_kind_must = Must failed
page_kind_worse = Got worse
page_kind_better = Got better
page_kind_failed = Failed
page_kind_unscored = Unscored
page_kind_unsteady = Repeats disagree
page_kind_passed = Passed
page_kind_labelled = Labelled
page_kind_only = Only { $run } fails
page_badge_worse = Worse
page_badge_better = Better
page_badge_must = Must
page_no_cases = No cases match.
page_failed_in_repeats = failed { $failed } of { $repeats }
page_cell_passed = { $count ->
        [one] 1 criterion passed
       *[other] { $count } criteria passed
    }
page_cell_unscored = { $count ->
        [one] 1 criterion is unscored
       *[other] { $count } criteria are unscored
    }
page_cell_nothing = No result

## One case

page_all_cases = All cases
page_case_not_in_file = That case is not in this file.
page_run_lacks_case = This case is not in this run.
page_repeats = Repeats
page_pane_passed = { $passed } of { $scored } passed
page_tokens = { $input } tokens in, { $output } out
page_cost = cost { $cost }
page_verdicts_as_stored = These are the stored verdicts. The comparison scored this output again, so its counts may differ.
page_prompt = Prompt
page_context = { $count ->
        [0] Context: nothing was retrieved
        [one] Context: 1 passage
       *[other] Context: { $count } passages
    }
page_role_answer = Output
page_role_file = File { $name }
page_output_empty = The output is empty.
page_output_cut = Only the beginning is shown; `specprobe export` has the full text.
page_output_not_stored = This library does not have the output.
page_blocks_left_out = { $count ->
        [one] 1 more message, passage or file is left out; `specprobe export` has it.
       *[other] { $count } more messages, passages or files are left out; `specprobe export` has them.
    }
page_grader_code = Code
page_grader_judge = Judge
page_grader_program = Program
page_try_it = Try it
page_label_agrees = { $by } agreed on { $time }.
page_label_unsure = { $by } was unsure on { $time }.
page_label_overrides = { $by } labelled this { $verdict ->
        [pass] a pass
       *[fail] a failure
    } on { $time }. It { $was ->
        [pass] had passed
        [fail] had failed
        [skipped] was skipped
       *[unscored] was unscored
    }.

## History

page_back_to_history = Back to the history
page_open_bad_night = See the cases of the first bad run
page_night_first_bad = First bad run
page_night_new_failure = New failure
page_night_alarm = Alarm
page_flaky_legend = These probes pass in some runs of one case and fail in others.

### People's labels on results.

## Evidence, which is written in the spec's language

evidence_labelled = { $by } labelled this { $verdict ->
        [pass] a pass
       *[fail] a failure
    }
evidence_labelled_with_note = { $by } labelled this { $verdict ->
        [pass] a pass
       *[fail] a failure
    }: “{ $note }”
evidence_overridden = { $said }. It { $was ->
        [pass] had passed
        [fail] had failed
        [skipped] was skipped
       *[unscored] was unscored
    }: { $evidence }

## Giving a label

label_no_such_result = run { $label } (#{ $id }) has no such result
label_no_such_result_help = `specprobe report { $id } --json` lists each result with its spec, case, repeat and criterion
label_ambiguous = { $count } results match, but a label applies to only one
label_ambiguous_help = choose with { $flag }, such as `{ $first }` or `{ $second }`
label_lacks_output = this result has no output to label
label_lacks_output_help = `specprobe run --resume` makes the calls that are missing
label_no_verdict = this result neither passed nor failed, so there is nothing to agree or disagree with
label_no_verdict_help = label it pass or fail instead
label_none_to_withdraw = this result has no label to withdraw
label_see_labels = `specprobe label RUN` lists a run's labels
label_note_too_long = a note may have at most { $limit } characters
label_name_too_long = a name may have at most { $limit } characters
label_not_drawn = this result is not in the random sample
label_not_drawn_help = label the result that was drawn, or give this one an ordinary label outside the sample
label_given = Labelled { $criterion } in { $place }: { $given }. The automatic verdict stands: { $was }.
label_given_overriding = Labelled { $criterion } in { $place }: { $given }. That overrides the automatic verdict: { $was }.
label_withdrawn = Withdrew the label on { $criterion } in { $place }. The automatic verdict stands: { $was }.

## Listing labels

no_labels_yet = nobody has labelled a result of run { $label } (#{ $id }); `specprobe label { $id } --sample 30` draws random results to label
label_word = { $verdict ->
        [pass] pass
        [fail] fail
        [unsure] unsure
       *[withdrawn] withdrawn
    }
label_mark_random = (random)
label_mark_replaced = (replaced)
label_mark_outdated = (the criterion has changed)
labels_column_case = case
labels_column_criterion = criterion
labels_column_graded = graded
labels_column_label = label
labels_column_by = by
labels_column_when = when
labels_column_note = note

## The random sample

sample_of_partial_run = run { $label } (#{ $id }) is unfinished or has only some of the cases, so a sample of it would not be representative
sample_of_partial_run_help = finish it with `--resume`, or merge its shards
sample_nothing_scored = run { $label } (#{ $id }) has no passes or failures to sample
sample_nothing_scored_help = score it first with `specprobe rescore` and `--judge`
sample_lacks_outputs = the library does not have the outputs of run { $label } (#{ $id })
sample_lacks_outputs_help = label it on the machine that ran it, or export it from there without `--no-text`
sample_exhausted = every result has already been drawn
sample_unreadable_reply = cannot read the answer: { $cause }
drawn_message = { $role ->
        [system] System
        [user] User
        [tool] Tool result
       *[assistant] Model
    }
drawn_tool_call = Model calls { $name }
drawn_file = File { $name }
drawn_context = Context
drawn_criterion = Criterion: { $text }
drawn_keys = Is it met? Type p (pass), f (fail) or u (unsure), optionally followed by a note. Type q to stop.
sample_size = Random sample: { $drawn } of the { $results } results that { $of ->
        [judge] a judge decided
       *[checks] were scored
    }.
sample_agreement = People agree with { $of ->
        [judge] the judge
       *[checks] the automatic verdicts
    } on { $rate } of them (95% interval: { $low } to { $high }).
sample_errors = In the sample, { $wrong_passes ->
        [one] 1 pass
       *[other] { $wrong_passes } passes
    } should have failed, and { $wrong_failures ->
        [one] 1 failure
       *[other] { $wrong_failures } failures
    } should have passed.
sample_corrected_rate = The corrected pass rate is { $rate } (95% interval: { $low } to { $high }). Without the labels it is { $graded }.
sample_undecided = { $count ->
        [one] 1 drawn result has no verdict from a person, so the intervals allow for it going either way.
       *[other] { $count } drawn results have no verdict from a person, so the intervals allow for them going either way.
    }

## Calibrating on stored labels

no_stored_labels = there are no labels to measure a judge against
no_stored_label_is_judged = none of the labelled results needs a judge
no_stored_labels_help = label some results with `specprobe label RUN --sample 30`, or give a file of labels
calibration_stored_disagreement = #{ $id } { $place }, judged { $verdict }
calibration_on_chosen_labels = { $count ->
        [one] 1 label was
       *[other] { $count } labels were
    } not drawn at random; people mostly label what looks wrong, so the judge may be better than it seems here

## Labels in other commands

labels_not_inherited = { $count ->
        [one] 1 label stays with the old run only, since its criterion or case has changed
       *[other] { $count } labels stay with the old run only, since their criteria or cases have changed
    }
labels_override = Labels override { $count ->
        [one] 1 result
       *[other] { $count } results
    }. Without the labels, { $rate } passed.
labels_override_unscored = Labels decide { $count ->
        [one] 1 result
       *[other] { $count } results
    }. None was scored automatically.
labels_decide = People's labels decide this comparison. Without them, { $verdict ->
        [regressed] it is a regression
        [improved] it is an improvement
        [equivalent] the runs are equivalent
       *[inconclusive] it is inconclusive
    }.
labels_override_sides = Labels override { $base ->
        [one] 1 result
       *[other] { $base } results
    } of the base and { $new } of the new run.
labels_on_base = A judge that was wrong on the base may be wrong on the new run too, so check the same results there.
labels_levelled = { $count ->
        [one] 1 labelled result has the same output in both runs, so its verdict in the new run is used for both.
       *[other] { $count } labelled results have the same output in both runs, so their verdicts in the new run are used for both.
    }
labels_on_earlier_nights = Labels override { $count ->
        [one] 1 result
       *[other] { $count } results
    } of the earlier nights that are pooled with this one.
labels_in_history = Labels override { $count ->
        [one] 1 result
       *[other] { $count } results
    } in { $runs ->
        [one] run { $label } (#{ $id })
       *[other] { $runs } runs, of which the latest is { $label } (#{ $id })
    }.
runs_overridden = { $count } overridden by labels
imported_labels = Imported { $count ->
        [one] 1 label or withdrawal
       *[other] { $count } labels and withdrawals
    }
prune_kept_labelled = { $count ->
        [one] 1 run is kept since people have labelled its results; --even-labelled deletes it too
       *[other] { $count } runs are kept since people have labelled their results; --even-labelled deletes them too
    }

## Help

help_label = Agree or disagree with a run's verdicts, or label a random sample of them
help_label_examples =
    Examples:
      specprobe label nightly
      specprobe label nightly --case late --criterion apolog --disagree --note "It does apologise"
      specprobe label nightly --sample 50
      specprobe label nightly --next --json
help_label_all = List withdrawn and replaced labels too
help_label_by = Who is labelling [default: SPECPROBE_USER, else your login name]
help_heading_result = Which result to label
help_label_spec = The spec's id
help_label_case = The case's id
help_label_repeat = The repeat, counted from 0
help_label_criterion = The criterion's id, or part of its text
help_heading_opinion = Your label
help_label_agree = The automatic verdict is right
help_label_disagree = The automatic verdict is wrong
help_label_pass = The criterion is met
help_label_fail = The criterion is not met
help_label_unsure = You cannot tell
help_label_withdraw = Withdraw the result's label
help_label_note = A note that explains the label
help_heading_sample = The random sample
help_label_sample = Label randomly drawn results interactively, until N have a label
help_label_next = Show the next randomly drawn result; with a verdict, label it
help_calibrate_run = Use only the labels on this run; may be repeated
help_prune_even_labelled = Also delete runs with labelled results, and their labels

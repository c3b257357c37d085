### Trying several prompts and models, and taking only some of the cases.

## Several prompts and models

help_run_prompts = A file with a prompt to use instead of the specs' own, as text or a list of messages; may be repeated
no_model_to_run = there is no model to call
no_model_to_run_help = choose one with --model, or score saved outputs with --outputs
prompt_file_empty = the prompt is empty
prompt_file_not_messages = this is not a list of messages
prompt_file_help = a .json or .yaml prompt must be a list of messages, each with a `role` and `content`; any other file is read as text
prompt_placeholder_undefined = no case of { $spec } defines `{ $name }`
prompt_passed_over = { $count ->
    [one] 1 case has its own input, so it does not use the prompt { $name }
   *[other] { $count } cases have their own input, so they do not use the prompt { $name }
}
prompt_unused = no case would use the prompt { $name }, because each has its own input
prompt_unused_help = move each case's input into a variable that the prompt uses; to try a system prompt, use a .yaml file with `- role: system` and its `content`
prompt_of_run_unreadable = the run's prompt could not be read, so the specs' own prompt is used instead: { $problem }
about_run = { $label }: { $text }
labels_within_help = each prompt and model has a run of its own: { $labels }
dry_runs_total = { $calls ->
    [one] Together, the { $runs } runs would make up to 1 call.
   *[other] Together, the { $runs } runs would make up to { $calls } calls.
}
dry_runs_total_priced = { $calls ->
    [one] Together, the { $runs } runs would make up to 1 call, and cost about { $cost }.
   *[other] Together, the { $runs } runs would make up to { $calls } calls, and cost about { $cost }.
}
shortfall_must_demand = every must holds

## Some of the cases

help_subset_args_cases = Only this case, by its id or as SPEC/ID; may be repeated
help_subset_args_tags = Only the cases with this tag, plus any chosen with --case; may be repeated
no_such_tag = no case has the tag `{ $name }`
no_such_case = no case has the id `{ $name }`
no_tags_at_all_help = no case has any tags; add `tags: [NAME]` to a case, then run `specprobe rescore` to apply them to a stored run
repeat_the_flag_help = repeat the flag for each name
nearest_name_help = did you mean `{ $name }`?
known_names_help = { $more ->
    [0] choose from { $names }
   *[other] choose from { $names } and { $more } more
}
resume_subset_changed = it was started with different cases
resume_subset_changed_help = leave out --case and --tag to continue with the original cases, or leave out --resume to start a new run
base_is_subset = { $label } (#{ $id }) has only some of the cases, so the others could not be compared
base_is_subset_help = choose the same cases with { $flags }, or compare with a run of all of them
new_run_is_subset = { $label } (#{ $id }) has only some of the cases; to compare just those, choose them with { $flags }
watch_needs_all_cases = --watch needs a run of all the cases, because it tracks each of them from night to night
watch_needs_all_cases_help = leave out --watch to compare only these cases with the base
cannot_pin_subset_help = a baseline needs every case, so pin a run that was made without --case and --tag
run_is_subset = This is only part of the suite: the cases chosen by { $flags }.
remark_subset = Only the cases chosen by { $flags } were compared.
runs_subset = only { $flags }

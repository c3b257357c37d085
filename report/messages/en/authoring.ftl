### Writing a spec, and working by one.

## Changing a spec's file

file_cannot_be_changed = cannot be changed: { $cause }
file_lost_spec = no longer holds the spec `{ $id }`

## lint

lint_unknown_rule = the rules are:{ $rules }
lint_no_faults = { $specs ->
    [one] No problems in 1 spec.
   *[other] No problems in { $specs } specs.
}
lint_faults =
    { $errors ->
        [one] 1 error
       *[other] { $errors } errors
    } and { $warnings ->
        [one] 1 warning
       *[other] { $warnings } warnings
    } in { $specs ->
        [one] 1 spec
       *[other] { $specs } specs
    }. Try `specprobe lint --explain { $code }`.
lint_code_settles_all = { $total ->
    [one] Code can check { $code } of 1 criterion.
   *[other] Code can check { $code } of { $total } criteria.
}
lint_code_settles_some = { $total ->
    [one] Code can check { $code } of 1 criterion; the rest needs a judge.
   *[other] Code can check { $code } of { $total } criteria; the rest needs a judge.
}
lint_code_settles_parts = { $total ->
    [one] Code can check { $code } of 1 criterion and part of { $both } more; the rest needs a judge.
   *[other] Code can check { $code } of { $total } criteria and part of { $both } more; the rest needs a judge.
}

## context

context_unknown_view = expected gatherer, writer or reviewer
context_over_budget = over the budget: the goal, the constraints and the task alone take { $tokens } tokens
context_lines_left_out = { $count ->
    [one] 1 line left out to fit the budget
   *[other] { $count } lines left out to fit the budget
}

## task

task_needs_reason = a blocked task needs a reason
task_needs_reason_help = say what is in the way with --reason
task_reason_unwanted = only a blocked task has a reason
task_reason_unwanted_help = record what did not work with --lesson
spec_has_no_tasks = this spec has no tasks
spec_has_no_tasks_help = list them under `tasks`
task_id_unknown = no task has the id `{ $id }`
task_id_unknown_help = its tasks are { $ids }
task_id_shared = { $count } tasks have the id `{ $id }`
task_id_shared_help = give each an id of its own
task_not_editable = the task `{ $id }` cannot be changed without changing something else
task_not_editable_checklist_help = write it as `- [ ] 1.1 Collect the data`, on a line of its own
task_not_editable_yaml_help = write it out on its own, as in `- {"{"}id: t1, name: Collect the data{"}"}`
task_still_waits = `{ $id }` depends on tasks that are not done: { $others }
task_depends_on = depends on { $others }
task_progress = { $done } of { $tasks } done
task_progress_with_next = { $done } of { $tasks } done; next: { $id } { $name }

## confirm

draft_mark_not_removable = the draft marker cannot be removed safely
draft_mark_not_removable_help = delete it by hand
confirm_lint_errors = { $count ->
    [one] `specprobe lint { $spec }` finds 1 error
   *[other] `specprobe lint { $spec }` finds { $count } errors
}
confirmed_draft = Confirmed { $id }.
confirmed_draft_as_version = Confirmed { $id }; it is version { $number } in the library.
confirm_no_draft = { $id } is not a draft.
confirm_no_draft_as_version = { $id } is not a draft; it is version { $number } in the library.
draft_more_items = … and { $count } more in the file

## Waiting for a model that writes

stage_writing_questions = writing questions…
stage_drafting_spec = drafting the spec…
stage_expanding_title = expanding the title…
stage_writing_scenarios = writing scenarios…
stage_reviewing_scenarios = reviewing…
failed_writing_questions = { $model } failed while writing questions: { $cause }
failed_drafting_spec = { $model } failed while drafting the spec: { $cause }
failed_expanding_title = { $model } failed while expanding the title: { $cause }
failed_writing_scenarios = { $model } failed while writing scenarios: { $cause }
failed_reviewing_scenarios = { $model } failed while reviewing: { $cause }
draft_output_exists = { $path } already exists
draft_output_exists_help = delete it, or choose another file with --output

## new

new_request_empty = the request is empty
new_request_empty_help = say in a sentence what you want done
new_output_not_yaml = a new spec is a YAML file
new_output_not_yaml_help = give --output a name that ends in .yaml
new_template_chosen = starting from { $id }: { $title }
new_no_template = no spec in the library is close enough to use as a template; choose one with --from
new_retry_help = try again, or use another model; without --model you get a form to fill in
new_resume_help = the questions and your answers are saved; to continue, run this again with --answers { $path }
new_draft_fault = { $path }:{ $line }: { $message } [{ $code }]
new_not_worth_a_spec = this may not be worth a spec. A spec pays off when at least two of these apply: more than five turns, three or more subtasks, a fixed output format, errors that cascade
new_question_open = still open: { $question }
new_criterion_unjudgeable = “{ $criterion }” is too vague to judge, so it was left out of the criteria
new_variables_unfilled = under `cases`, replace TBD with a value for: { $names }
new_prompt_inherited = the draft's prompt comes from the template; check that it asks for the new work
new_wrote_form = Wrote the draft { $path }. Fill it in, then run `specprobe confirm { $path }`.
new_wrote_draft = Wrote the draft { $path }. Read and edit it, then run `specprobe confirm { $path }`.
interview_unfinished = the questions are not all answered
interview_no_such_option = there is no option { $letter }
interview_bad_answer = question { $number }: { $cause }
answers_for_another_request = those answers are for another request
answers_for_another_request_help = that request was: { $request }
answers_repeat_question = question { $number } is answered twice
answers_file_empty = contains no answers
answers_file_empty_help = write one answer per line: a letter, or your own words
answers_left_unused =
    the model asked { $questions ->
        [one] 1 question
       *[other] { $questions } questions
    }, which leaves { $unused ->
        [one] 1 answer
       *[other] { $unused } answers
    } unused

## scenarios

step_definitions_unread = { $count ->
    [one] skipped 1 step definition with look-around or other syntax that is not supported
   *[other] skipped { $count } step definitions with look-around or other syntax that is not supported
}
step_definitions_none = found no step definitions there
scenarios_title_empty = the title is empty
scenarios_title_empty_help = say in a few words what the scenarios are about
scenarios_output_not_feature = scenarios go in a feature file
scenarios_output_not_feature_help = give --output a name that ends in .feature
scenarios_retry_help = try again, or use another model; without --model you get a skeleton to fill in
scenarios_unreviewed_help = the scenarios are kept as the first model wrote them
# Stands in for a file's name in an error.
scenarios_without_file = the scenarios
scenarios_reviewer_remark = reviewer: { $remark }
scenarios_ungrounded_names = not in the retrieved context: { $names }
scenarios_not_reviewed = these scenarios have not been reviewed; add a second model with --reviewer
scenarios_skeleton_only = this is a skeleton; pass --model to have a model fill it in
scenarios_written = { $count ->
    [one] Wrote 1 scenario to the draft { $path }. Read and edit it, then run `specprobe confirm { $path }`.
   *[other] Wrote { $count } scenarios to the draft { $path }. Read and edit it, then run `specprobe confirm { $path }`.
}

## scenarios --grade

stage_looking_up_names = Looking up names
grade_no_feature_files = there is no feature file to grade
grade_no_feature_files_help = give .feature files, or a folder of them
grade_column_file = file
grade_column_scenarios = scenarios
grade_column_preconditions = preconditions
grade_column_failing_paths = failing paths
grade_column_defined_steps = defined steps
grade_column_known_names = known names
grade_all_files = all
grade_more_findings = … and { $count } more; --json has them all
grade_steps_not_matched = steps were not matched; pass your step definitions with --steps
grade_names_not_looked_up = names were not looked up; add your specs with `specprobe add`, and your API documents with --reference
grade_too_few_failing_paths = has only { $count } of the { $wanted } failing paths expected
grade_name_unknown = `{ $name }` is not in the retrieved context
grade_step_undefined = no step definition matches: { $step }
grade_no_precondition = states no precondition
grade_open_precondition = `{ $words }` leaves a precondition unspecified

## probes

probes_file_edited = has been edited, so it was not overwritten
probes_file_edited_help = `specprobe probes --yaml` prints fresh entries to copy from; delete the file to start again
probes_file_saved = saved { $path }
probes_kind_check = check
probes_kind_question = question
probes_kind_command = command
explain_place = place: { $words }
explain_amount = amount: { $words }
explain_unit = what is counted or matched: { $words }
explain_text = text: { $words }
explain_period = period: { $words }
explain_tool = tool: { $words }
explain_against_context = a judge compares the output with the context, and quotes any claim that it does not support
explain_against_reference = a judge compares the output with the reference, and quotes where they differ
explain_form = property: { $words }
explain_judged = left to the judge: { $words }
explain_rival = could mean: { $checks }
explain_condition = a judge has to decide the condition: { $words }
explain_stopped = not understood: { $words }
explain_suggestion = code can check this wording, if it is what you mean: { $wording }
stage_proposing = Proposing
proposals_none_needed = nothing to propose: every criterion has already been audited, or has a proposal or custom probes
proposal_failed = no proposal for "{ $criterion }": { $cause }
proposals_unfinished_help = run the command again for the remaining criteria
proposals_saved = { $count ->
    [one] saved 1 proposal; it is not used until you accept it with --review or --accept
   *[other] saved { $count } proposals; they are not used until you accept them with --review or --accept
}
proposals_unchanged = { $count ->
    [one] the model found nothing to change in 1 criterion
   *[other] the model found nothing to change in { $count } criteria
}
mistake_fails_good = wrong: "{ $check }" fails an output that should pass: { $example }
mistake_passes_bad = wrong: the checks pass an output that should fail: { $example }
example_repeated = “{ $text }”, repeated { $times } times
example_once = “{ $text }”
proposals_review_needs_terminal = --review needs a terminal
proposals_review_needs_terminal_help = use --accept or --reject, and add --criterion to choose one proposal
proposal_choice_later = Decide later
proposal_choice_accept = Accept
proposal_choice_reject = Reject
proposals_none_waiting = there are no pending proposals; create some with `specprobe probes --model MODEL`
proposals_decided = { $accepted ->
    [one] accepted 1 proposal, rejected { $rejected }
   *[other] accepted { $accepted } proposals, rejected { $rejected }
}

## Faults in a model's reply. The model is told them in English, and the user if the second reply has one too.

reply_too_few_questions = there must be at least { $count } questions
reply_question_unusable = each question needs its words and 2 to 4 options
reply_field_empty = `{ $field }` is empty
reply_story_incomplete = `story`, `rules` and `features` must each say something
reply_too_few_features = { $wanted ->
    [one] there must be an entry for the feature
   *[other] there must be an entry for each of the { $wanted } features
}
reply_feature_incomplete = the feature "{ $name }" needs a name and two failing scenarios
reply_scenario_incomplete = the scenario "{ $name }" needs `name`, `given`, `when`, `then`, and under `verify` one note for each `then`

## revise

stage_revising_spec = Revising the spec
failed_revising_spec = { $model } did not revise the spec: { $cause }
revision_retry_help = try again, or with another model
revision_empty = the change is empty
revision_empty_help = say in a sentence what has changed
revision_not_native = only a YAML spec can be revised
revision_not_native_help = `specprobe show { $spec } --yaml` converts it
revision_no_edits = the model proposed no edits
revision_no_edits_help = the spec may already say this; if not, say which item should change
revision_fault = after this revision, “{ $item }” has a problem: { $message } [{ $code }]
revision_from_user = from your words: “{ $quote }”
revision_from_model = the model's own edit: you did not ask for it in these words
revision_task_reopened = { $task } needs to be done again
revision_question = Make these edits?
revision_waits = the spec has not changed; to make these edits, run `specprobe revise { $spec } --accept`
revision_discarded = the spec has not changed
revision_accepted = Revised { $spec }. `specprobe log` lists the earlier versions, and `restore` brings one back.
revision_none_waiting = { $spec } has no pending revision
revision_none_waiting_help = describe a change and pass --model to get a proposal
revision_outdated = the spec has changed since this revision was proposed
revision_outdated_help = describe the change again to get a new proposal
revision_not_editable = “{ $item }” cannot be edited without changing something else in the file
revision_not_editable_help = make this change by hand; the file has not been changed
reply_item_edited_twice = an item is edited more than once
reply_goal_only_replaced = the goal can only be replaced
reply_only_tasks_reopen = only a task can be reopened
reply_no_such_item = `number` must name one of the { $count } items of `{ $field }`
reply_criterion_has_code = a criterion that has its own code cannot be replaced

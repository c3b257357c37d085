### Gaps that keep a gate from passing, and files that a command refuses to replace.

## Failing to answer

criterion_answers = Gives a whole answer
answer_is_whole = the reply is whole
answer_is_blank = the reply is blank
gap_stopped_short = Some replies in the new run were cut off, filtered, refused or never stopped calling tools, so they could not be compared.

## What the base has no verdict for

gap_unmatched_failures = { $count ->
    [one] The new run has 1 failure that the base has no verdict for, so it could not be compared.
   *[other] The new run has { $count } failures that the base has no verdict for, so they could not be compared.
}
other_judge_scored = the new run's judges have not scored { $label } (#{ $id })
other_judge_without_outputs = the new run's judges have not scored { $label } (#{ $id }), and the library does not have its outputs
remark_rescored_for_judges = The runs had different judges, so { $run } was rescored by the other run's judges for this comparison.
pinned_checks_only = { $count ->
    [one] { $label } (#{ $id }) was run with --checks-only and has no verdict for 1 result; a later failure there makes the comparison incomplete until you `rescore` this run with a judge
   *[other] { $label } (#{ $id }) was run with --checks-only and has no verdict for { $count } results; a later failure there makes the comparison incomplete until you `rescore` this run with a judge
}
pinned_with_unscored = { $count ->
    [one] { $label } (#{ $id }) left 1 result unscored; a later failure there cannot be compared
   *[other] { $label } (#{ $id }) left { $count } results unscored; later failures there cannot be compared
}

## Secrets and answer keys

unscored_redacted = a secret is masked in the stored output, so it cannot be scored again
evidence_left_out = the evidence was left out of the export
judge_name_masked = the judge `{ $name }` was stored with its secret masked
judge_name_masked_help = specify it again with --judge
spec_hidden_unknown = `hidden` lists `{ $name }`, which no case defines
spec_hidden_unknown_help = list the variables that the model must not see, spelled exactly as in the cases
cases_criteria_as_variable = `{ $name }` would be read as a variable, so nothing in it would be checked
cases_criteria_as_variable_help = put a case's criteria under `acceptance`, next to `vars`; if it is a variable, rename it or use it as `{ $placeholder }`

## Replacing files

would_replace_library = writing { $path } would replace a library
would_replace_input = writing { $path } would replace an input of this command
would_write_twice = two different outputs would be written to { $path }
would_replace_help = give it another name
would_replace_other = writing { $path } would replace a file that is not an earlier specprobe output of the same kind
would_replace_other_help = give it another name, or add --force

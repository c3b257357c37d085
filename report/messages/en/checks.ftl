### What is wrong with a check that someone wrote.

check_list_empty = this list needs at least one item
check_expected = a check, such as `contains: text`
check_step_expected = a step such as `section: Summary`, or a list of steps
check_has_several_tests = unexpected `{ $key }`: a check can have only one test; to combine several, list them under `all`
check_has_no_test = this check has no test, such as `contains` or `count`
check_has_no_bound = this check would always pass; give it a bound, such as `min` or `max`
check_text_empty = this text is empty
check_bad_pattern = bad regular expression: { $cause }
check_bad_schema = bad JSON Schema: { $cause }
check_unknown_language = `{ $name }` is not a language that code can recognise; use its English name
saved_output_incomplete = the saved output of case `{ $case }` is not complete: { $cause }
saved_output_incomplete_help = `specprobe run --outputs` can score the part that was saved
no_saved_output_for_case = { $path } has no output for this case
check_listed_call_has_bound = each item in this list matches exactly one call; to count calls, use `calls`
check_calls_expected = a tool's name, or a map such as `{ "{" }tool: search, max: 2{ "}" }`

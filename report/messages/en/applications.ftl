### The user's own applications and graders.

## Workers

worker_closed_its_output = the program closed its output stream before replying

## Python functions

python_name_invalid = `{ $name }` does not name a Python function
python_name_invalid_help = write python:FILE:FUNCTION, as in python:app.py:answer
python_file_missing = there is no Python file `{ $file }`
file_sought_help = expected it at { $path }
python_not_loaded = `{ $file }` cannot be loaded: { $cause }
python_not_loaded_help = it was run with { $python }; to use another Python, activate its environment or set SPECPROBE_PYTHON

## Applications

application_setting_unused = the model `{ $name }` is an application, so it does not accept `{ $setting }`
application_setting_unused_help = set it in the application's own code, or in the `body` of an HTTP application
application_setting_misplaced = the model `{ $name }` has `{ $setting }`, which only an HTTP application can have
application_setting_misplaced_help = remove it, or give the service's http or https address as `model`
application_address_help = give an http or https address; only its path and query may have placeholders
application_get_with_body = the model `{ $name }` has a `body`, which the method GET cannot send
application_get_with_body_help = put the placeholders in the address, or remove `method`
application_bad_path = the model `{ $name }` has a bad `{ $setting }`: { $cause }
application_bad_path_help = write a JSONPath, such as $.answer or $.sources[*].text
application_without_output = the application returned { $result }, but it must return text or a dictionary with `output`
application_tool_calls_malformed = each of the application's tool calls needs a `name`: { $calls }
application_path_finds_nothing = the reply has nothing at { $path }: { $reply }
application_needs_path = the reply has no `output`, so set the model's `output` to the JSONPath of the answer: { $reply }
application_lacks_value = the request needs `{ $name }`, but this case does not pass that variable to applications
application_names_answer_key = the request needs `{ $name }`, but that is an answer key, which is never sent to applications
application_value_is_dots = a value in the address is `.` or `..`, which would change the path
application_header_has_line_end = the header `{ $header }` would contain a line break or another control character

## Graders

grader_name_invalid = `{ $name }` does not name a grader
grader_name_invalid_help = write python:FILE:FUNCTION or exec:COMMAND, as in python:grade.py:total
grader_script_missing = a grader runs `{ $file }`, but there is no such file
grader_failed = `{ $name }` gave no verdict: { $cause }
grader_result_unusable = it returned { $result }, but it must return true, false or a dictionary with `pass` and optionally `reason` and a numeric `score`
check_grader_setup = check the grader's command, which runs in the folder of its spec
unscored_not_graded = the grader has not been called yet
unscored_grader_failed = the grader gave no verdict
probes_kind_grader = grader
probes_entry_has_grader = a probes file cannot name a grader
probes_entry_has_grader_help = give the criterion a `grader` in its spec
dry_run_graders = { $count ->
    [one] 1 output would go to your graders: { $names }
   *[other] { $count } outputs would go to your graders: { $names }
}
remark_regraded = { $count ->
    [one] A grader's code differed between the runs, so the 1 stored output of { $run } was graded again with the other run's code.
   *[other] A grader's code differed between the runs, so { $count } stored outputs of { $run } were graded again with the other run's code.
}
grader_changed = a grader's code has changed since { $label } (#{ $id }) was scored, so that grader's verdicts cannot be compared
grader_changed_without_outputs = a grader's code has changed since { $label } (#{ $id }) was scored, and the library does not have its outputs to grade them again

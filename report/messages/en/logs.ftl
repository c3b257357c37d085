### Logs, batch results and traces.

## JSONPath

json_path_invalid = `{ $path }` is not a JSONPath, at character { $position }; write one like `$.data.answer` or `$.choices[0].text`
json_path_too_intricate = a JSONPath may have at most { $limit } filters and parentheses

## Reading logs

log_reply_printed = `{ $start }` is a printed object or a raw stream, not the text of a reply
log_reply_printed_help = log the text or the object's JSON; if the model really wrote this, select it explicitly, as in --reply-at '$.output'
log_reply_unknown = the reply's format is not recognised; its keys are: { $keys }
log_reply_unknown_help = say where its text is, as in --reply-at '$.response.text', or in a trace '$.output.text'
log_reply_doubtful_help = say where its text is, as in --reply-at '$.{ $column }.text'; if the whole object is the model's own JSON, use --reply-at '$.{ $column }'
log_path_selects_nothing = there is nothing at `{ $path }`; the keys here are: { $keys }
log_path_selects_several = `{ $path }` selects { $count } values here, but must select one
log_too_many_messages = this conversation has more than the limit of { $limit } messages or tool calls
log_more_problems = { $count ->
    [one] 1 more row has a problem
   *[other] { $count } more rows have problems
}
output_fits_no_case = this output has no `case`, and its input does not match exactly one case of the spec `{ $spec }`

## Traces

trace_has_no_reply = this trace does not record what the model replied
trace_has_no_reply_help = configure your tracing to capture message content and not to hide outputs
trace_columns_changed = this row is a Langfuse observation, but its `type`, `traceId` or `startTime` is missing or has been rewritten
trace_too_large = this trace has more than the limit of { $limit } model, tool and application spans
trace_is_incomplete = the trace ends at a tool call, and its root span is not in the file
traces_passed_over = { $count ->
    [one] 1 trace or record was skipped, because it holds
   *[other] { $count } traces or records were skipped, because they hold
} no recognised model call and no application output; the first starts on this line
traces_guessed = { $count ->
    [one] 1 trace has several conversations and no output of its own
   *[other] { $count } traces have several conversations and no output of their own
}, so the last reply was scored; to have the application's answer scored, record it on the root span

## Replaying logs

replay_no_input = this log entry does not contain the user's input, so it cannot be a case
replay_no_input_help = use the file of requests here, and pass the results to `run --outputs`
replay_partial = this request had an image, a file or earlier turns that cannot be replayed from the log
replay_partial_help = leave such requests out of the file

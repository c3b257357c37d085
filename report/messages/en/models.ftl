### Models: naming them, approving them, and calls that fail.

## A model's settings

model_number_out_of_range = the model `{ $name }` has a `{ $setting }` that is out of range
model_number_out_of_range_help = use 0 or more
model_provider_unknown = the model `{ $name }` is not known
model_provider_unknown_help = write provider:name, with one of { $providers }; or python:FILE:FUNCTION, exec:command or an http address
model_without_embeddings = the model `{ $name }` has no embeddings endpoint
model_without_embeddings_help = use a server with an OpenAI-compatible API
model_without_key = the model `{ $name }` has no API key
model_without_key_help = set { $variable }
model_without_address = the model `{ $name }` has no address
model_bad_address = the model `{ $name }` has a bad address
model_address_help = give an http or https address in { $variable }, or as the model's `endpoint`
model_bad_key_env = the model `{ $name }` has a bad `key_env`
model_bad_key_env_help = give the name of an environment variable in capitals, never the key itself

## What a user is asked to approve

approval_run_program = this project's files ask to run the program { $command }
approval_run_python = this project's files ask to run the Python file { $file }
approval_send_text = this project's files ask to send your text to { $address }
approval_send_text_and_fields = this project's files ask to send your text to { $address }, with the fields { $fields }
approval_send_key = this project's files ask to send your text and the key in { $variable } to { $address }
approval_send_key_and_fields = this project's files ask to send your text and the key in { $variable } to { $address }, with the fields { $fields }

## Connections

http_unreachable = cannot connect: { $cause }
http_connect_timed_out = cannot connect: timed out
http_broken = the connection broke: { $cause }
http_timed_out = timed out waiting for a reply
http_too_large = the reply is larger than the limit of { $mebibytes } MiB
http_status = the server answered { $status }
http_cannot_save = cannot be saved: { $cause }

## Calls

call_cancelled = the call was cancelled
call_failed_at_address = { $address }: { $cause }
server_error_status = HTTP { $status }: { $cause }
server_redirected = HTTP { $status }: redirects are not followed; give the final address
server_asks_long_wait = { $cause } (it asks for a wait of { $seconds } s)
server_gave_up_with_reason = the server gave up partway through the reply ({ $reason })
server_reply_in_wrong_format = the reply is not in this API's format: { $reply }
server_stream_ended_early = the stream ended before the reply was complete
server_stream_unreadable = part of the stream is not JSON: { $data }
server_quota_spent = the account's credit or quota is used up: { $cause }
server_cut_request = { $tokens ->
    [one] the server read only 1 token of the request
   *[other] the server read only { $tokens } tokens of the request
}
request_exceeds_context = { $tokens ->
    [one] the request does not fit in 1 token (`context_tokens`)
   *[other] the request does not fit in { $tokens } tokens (`context_tokens`)
}
token_budget_spent = { $tokens ->
    [one] the budget of 1 token is used up
   *[other] the budget of { $tokens } tokens is used up
}
cost_budget_spent = the budget of { $cost } is used up

## Programs that stand in for models

model_program_without_tools = the program cannot call tools; use a model server instead
model_program_not_started = the program cannot be started: { $cause }
model_program_timed_out = the program gave no reply in { $seconds } s
model_program_unreadable = the program's output cannot be read: { $cause }
model_program_too_large = the program wrote more than the limit of { $mebibytes } MiB
model_program_not_utf8 = the program did not write UTF-8 text
model_program_failed = the program failed ({ $status })
model_program_failed_with_log = the program failed ({ $status }): { $log }

## Replies that should be JSON

json_reply_cut_off = the reply was cut off, even with a higher token limit
json_reply_refused = the model declined to answer
json_reply_aborted = the server gave up partway through the reply
json_reply_unusable = the reply could not be used: { $cause }
json_reply_without_object = it holds no JSON object
json_reply_with_several_objects = it holds several different JSON objects
json_reply_without_single_object = it holds no single JSON object
json_reply_broken = its JSON is broken: { $cause }

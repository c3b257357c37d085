### What a spec sends to a model: messages, tools and files.

spec_check_and_grader = a criterion can have a `check` or a `grader`, but not both
spec_system_is_text = `system` is the system prompt, so it must be text or `file://PATH`
doubtful_answer_keys = { $count ->
    [one] the variable { $names } is named like an answer key, so it is kept from the model
   *[other] the variables { $names } are named like answer keys, so they are kept from the model
}
doubtful_answer_keys_help = list a variable under `inputs` to send it, or under `hidden` to confirm that it is an answer key
spec_system_is_a_name = `{ $value }` is sent as the system prompt of { $spec }; if you mean something else by `system`, give it another name
spec_own_key_help = if you mean something else by this key, give it another name
reply_schema_malformed = the schema of the reply must be a JSON Schema, such as `{"{"}type: object{"}"}`, or `file://` and a JSON or YAML file; if you mean something else by this key, give it another name
spec_key_of_case = `{ $key }` belongs to a case, and would not be sent from here
spec_key_of_case_help = put it under `cases`; put messages that all cases share under `prompt`

## Files

included_outside = `{ $file }` is outside this project
included_outside_help = use a file in the project, with a path relative to the spec; for literal text that starts with `file://`, write `\file://`
included_hidden = `{ $file }` is a hidden file, which may contain secrets, so it is not sent to a model
included_hidden_help = move the text to a file and folder whose names do not start with a dot
included_missing = there is no file at { $path }
included_missing_help = paths are relative to the spec; for literal text that starts with `file://`, write `\file://`; if `files` is an ordinary variable, put it under `vars`
included_not_text = `{ $file }` is not text
included_not_text_help = to attach an image (PNG, JPEG, GIF or WebP) or a PDF, list it under the case's `files`; other kinds of file cannot be sent
included_not_as_named = is not a PNG, JPEG, GIF, WebP or PDF file, despite its name
included_empty = is empty, but { $spec } reads text from it
included_not_one_document = must contain exactly one JSON or YAML value
included_too_large = the files that this spec refers to total more than the limit of { $mib } MiB

## Messages

messages_malformed = messages must be a list, each with a `role` and `content`
messages_fault = message { $number }: { $cause }
message_without_role = it needs a `role` (system, user, assistant or tool) and its `content`
message_unknown_role = `{ $role }` is not a role; the roles are system, user, assistant and tool
message_empty = it has no `content`
message_cut_at_comma = YAML splits the text at the comma before `{ $rest }`; put quotes around the whole text
message_with_criteria = nothing would check its `{ $key }`; put criteria under the case's `acceptance`
message_part_not_text = a part of the type `{ $kind }` cannot be sent from here; list images and PDFs under the case's `files`
message_call_without_name = one of its tool calls has no `name`
messages_result_without_call = a tool result does not match any call in the message before it
messages_call_without_result = the call to `{ $name }` must be followed by its result, in a message with the role `tool`

## Tools

tools_malformed = `tools` must list the tools that the model may call, each with a `name`, `description`, `parameters` and `result`; if you mean something else by this key, give it another name
tool_twice = there are two tools named `{ $name }`
tool_unknown_key = the tool `{ $name }` has the unknown key `{ $key }`; a tool has a `name`, `description`, `parameters` and `result`
tool_name_invalid = `{ $name }` is not a valid tool name; use up to { $limit } ASCII letters, digits, `_`, `-` and `.`
tool_parameters_invalid = the `parameters` of the tool `{ $name }` must be a JSON Schema with `type: object`
tool_schema_invalid = the `parameters` of the tool `{ $name }`: { $cause }
reply_schema_invalid = `reply_schema`: { $cause }
tool_not_offered = this case gives a result for `{ $name }`, but the spec has no tool of that name

## Cases

case_tools_malformed = a case's `tools` must map the names of the spec's tools to their results, as in `tools: {"{"}lookup: Not found{"}"}`
case_prompt_malformed = a case's `prompt` must be text, or a list of messages that replaces its `messages`
case_turn_malformed = each item of `turns` must be a user message; put the model's earlier replies under `messages`
case_ends_with_reply = the messages of the case `{ $case }` end with the assistant's reply, which the model would be shown
case_ends_with_reply_help = if that is the expected answer, move it to the case's `reference`; if the chat continues, add the user's next message or give the spec a `prompt`
case_messages_not_sent = `{ $name }` is not a list of messages, and the prompt does not use it, so it would not be sent
case_messages_not_sent_help = give each message a `role` and `content`, or list the user's messages under `turns`; put an ordinary variable under `vars`
case_json_invalid = `{ $name }` is not valid JSON: { $cause }
case_system_is_a_name = a case's `{ $name }` is its system prompt, but `{ $value }` does not look like one; for an ordinary variable, use it as a placeholder in the prompt, keep it under `vars` or give it another name

## The conversation

unscored_endless_tools = the model kept calling tools and never answered
unscored_blank_prompt = the case's prompt is blank, so it was not sent
unscored_tool_unanswered = the model called a tool that has no `result`, so it gave no final answer
endless_tools = the model was still calling tools after { $rounds } rounds or { $calls } calls in one turn
tool_unanswered = the model called `{ $name }`, which has no `result`, so it gave no final answer
difference_in_input = { $what ->
    [system] The system prompt
    [tools] The tools
    [reply_schema] The schema of the reply
    [files] The attached files
   *[prompt] The prompt
} changed, as in { $spec } / { $case }: from { $base } to { $new }.

## Dry runs

script_attachment = Attached: { $name } ({ $kind })
script_tool = Tool { $tool }
script_reply_schema = Schema of the reply: { $schema }
dry_run_tool_rounds = Each round of tool calls adds a call. The estimate assumes one round per turn, which makes { $count } calls to the model.

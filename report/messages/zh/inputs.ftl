### 规格发给模型的内容：消息、工具和文件。

spec_check_and_grader = 一条标准只能有 `check` 或 `grader` 之一，这一条两者都有
spec_system_is_text = `system` 是系统提示词，应为文本或 `file://PATH`
spec_own_key_help = 如果这个键另有所指，请换个名字
reply_schema_malformed = 回复的结构应为 JSON Schema，例如 `{"{"}type: object{"}"}`，或 `file://` 加上 JSON 或 YAML 文件；如果这个键另有所指，请换个名字

## 文件

included_outside = `{ $file }` 不在这个项目内
included_outside_help = 请用相对于规格的路径指定项目内的文件；如果只是以 `file://` 开头的普通文本，请写成 `\file://`
included_hidden = `{ $file }` 是隐藏文件，可能含有密钥，不会发给模型
included_hidden_help = 请把文本放到文件名和目录名都不以点开头的位置
included_missing = 找不到文件 { $path }
included_missing_help = 路径是相对于规格的；如果只是以 `file://` 开头的普通文本，请写成 `\file://`；不表示文件的变量 `files` 请放在 `vars` 下
included_not_text = `{ $file }` 不是文本
included_not_text_help = 图片（PNG、JPEG、GIF、WebP）和 PDF 可以列在用例的 `files` 下作为附件；其他类型无法发送
included_not_as_named = 虽然扩展名如此，但内容不是 PNG、JPEG、GIF、WebP 或 PDF
included_not_one_document = 必须恰好包含一个 JSON 或 YAML 值
included_too_large = 这份规格引用的文件合计超过了 { $mib } MiB 的上限

## 消息

messages_malformed = 消息应写成列表，每条都有 `role` 和 `content`
messages_fault = 第 { $number } 条消息：{ $cause }
message_without_role = 需要有 `role`（system、user、assistant 或 tool）和 `content`
message_unknown_role = `{ $role }` 不是有效的角色；角色只能是 system、user、assistant 或 tool
message_empty = 没有 `content`
message_cut_at_comma = YAML 在 `{ $rest }` 前面的逗号处切断了文本；请给整段文本加上引号
message_part_not_text = `{ $kind }` 类型的内容不能从这里发送；图片和 PDF 请列在用例的 `files` 下
message_call_without_name = 有一个工具调用没有 `name`
messages_result_without_call = 这个工具结果在上一条消息里没有对应的调用
messages_call_without_result = 调用 `{ $name }` 之后，必须紧跟一条角色为 `tool` 的消息给出结果

## 工具

tools_malformed = `tools` 列出模型可以调用的工具，每个都有 `name`、`description`、`parameters` 和 `result`；如果这个键另有所指，请换个名字
tool_twice = 有两个工具都叫 `{ $name }`
tool_unknown_key = 工具 `{ $name }` 有未知的键 `{ $key }`；工具只有 `name`、`description`、`parameters` 和 `result`
tool_name_invalid = `{ $name }` 不能用作工具名；工具名最多 { $limit } 个字符，只能包含 ASCII 字母、数字、`_`、`-` 和 `.`
tool_parameters_invalid = 工具 `{ $name }` 的 `parameters` 应为带 `type: object` 的 JSON Schema
tool_schema_invalid = 工具 `{ $name }` 的 `parameters`：{ $cause }
reply_schema_invalid = `reply_schema`：{ $cause }
tool_not_offered = 这个用例给出了 `{ $name }` 的结果，但规格里没有这个工具

## 用例

case_tools_malformed = 用例的 `tools` 按名称给出规格里各工具的结果，例如 `tools: {"{"}lookup: 未找到{"}"}`
case_prompt_malformed = 用例的 `prompt` 应为文本，或用来代替 `messages` 的消息列表
case_turn_malformed = `turns` 的每一项都是用户说的话；模型之前说过的话请写在 `messages` 下
case_json_invalid = `{ $name }` 不是有效的 JSON：{ $cause }
case_system_is_a_name = 用例的 `{ $name }` 是系统提示词，而 `{ $value }` 看起来不像；如果它只是普通变量，请在提示词里用占位符引用它、把它放在 `vars` 下，或换个名字

## 对话

unscored_endless_tools = 模型一直在调用工具，始终没有回答
unscored_blank_prompt = 这个用例的提示词是空的，因此没有发送
unscored_tool_unanswered = 模型调用的工具没有 `result`，因此没有最终回答
endless_tools = 模型在一轮对话里已调用工具 { $rounds } 批或 { $calls } 次，仍未停止
tool_unanswered = 模型调用的 `{ $name }` 没有 `result`，因此没有最终回答
difference_in_input = { $what ->
    [system] 系统提示词
    [tools] 工具
    [reply_schema] 回复的结构
    [files] 附件
   *[prompt] 提示词
}有变化，以 { $spec } / { $case } 为例：从 { $base } 变为 { $new }。

## 试运行

script_attachment = 附件：{ $name }（{ $kind }）
script_tool = 工具 { $tool }
script_reply_schema = 回复的结构：{ $schema }
dry_run_tool_rounds = 每批工具调用都要多调用一次模型。估算按每轮对话一批计，共 { $count } 次调用。

doubtful_answer_keys = 有 { $count } 个变量的名字像是参考答案，因此不会发给模型：{ $names }
doubtful_answer_keys_help = 要发送某个变量，请把它列在 `inputs` 下；要确认它是参考答案，请列在 `hidden` 下
spec_system_is_a_name = `{ $value }` 会作为 { $spec } 的系统提示词发送；如果 `system` 另有所指，请换个名字
spec_key_of_case = `{ $key }` 应写在用例里，写在这里不会被发送
spec_key_of_case_help = 请把它放到 `cases` 下；每个用例都要发送的消息请写在 `prompt` 下
included_empty = 是空的，而 { $spec } 要从中读取文本
message_with_criteria = 它的 `{ $key }` 不会被检查；请把标准写在用例的 `acceptance` 下
case_ends_with_reply = 用例 `{ $case }` 的消息以助手的回复结尾，模型会看到这条回复
case_ends_with_reply_help = 如果这是正确答案，请移到用例的 `reference`；如果对话还要继续，请加上用户的下一条消息，或给规格写上 `prompt`
case_messages_not_sent = `{ $name }` 不是消息列表，提示词也没有用到它，因此不会被发送
case_messages_not_sent_help = 请给每条消息写上 `role` 和 `content`，或把用户的话列在 `turns` 下；普通变量请放在 `vars` 下

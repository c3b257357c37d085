### 日志、批处理结果和链路数据。

## JSONPath

json_path_invalid = `{ $path }` 不是有效的 JSONPath，问题在第 { $position } 个字符；请写成 `$.data.answer` 或 `$.choices[0].text` 这样的形式
json_path_too_intricate = JSONPath 里的过滤器和括号合计不能超过 { $limit } 个

## 读取日志

log_reply_printed = `{ $start }` 是打印出来的对象或原始的事件流，不是回复的文本
log_reply_printed_help = 请在日志里记录文本或对象的 JSON；如果这确实是模型写的，请明确指定，例如 --reply-at '$.output'
log_reply_unknown = 无法识别这条回复的格式；它的键有：{ $keys }
log_reply_unknown_help = 请指明文本的位置，如 --reply-at '$.response.text'，链路数据则如 '$.output.text'
log_reply_doubtful_help = 请指明文本的位置，如 --reply-at '$.{ $column }.text'；如果整个对象就是模型写的 JSON，请用 --reply-at '$.{ $column }'
log_path_selects_nothing = `{ $path }` 处没有内容；这里的键有：{ $keys }
log_path_selects_several = `{ $path }` 在这里选中了 { $count } 个值，但只能选中一个
log_too_many_messages = 这段对话的消息或工具调用超过了 { $limit } 条的上限
log_more_problems = 另有 { $count } 行存在问题
output_fits_no_case = 这条输出没有写明 `case`，凭它的输入也无法在规格 `{ $spec }` 里确定唯一的用例

## 链路

trace_has_no_reply = 这条链路没有记录模型的回复
trace_has_no_reply_help = 请在生成链路的地方开启消息内容采集，并且不要隐藏输出
trace_columns_changed = 这一行是 Langfuse 的观测记录，但它的 `type`、`traceId` 或 `startTime` 缺失或被改写过
trace_too_large = 这条链路中模型、工具和应用的 span 超过了 { $limit } 个的上限
trace_is_incomplete = 链路止于一次工具调用，而它的根 span 不在文件里
traces_passed_over = 跳过了 { $count } 条链路或记录，因为其中没有可识别的模型调用，也没有应用的输出；第一条从这一行开始
traces_guessed = 有 { $count } 条链路含多段对话，又没有自己的输出，因此评的是最后一条回复；要评应用的回答，请把它记录在根 span 上

## 重放日志

replay_no_input = 这条日志没有记录用户说了什么，不能作为用例
replay_no_input_help = 请在这里填写请求文件，把结果交给 `run --outputs`
replay_partial = 这个请求含有图片、文件或更早的轮次，无法凭日志再次发送
replay_partial_help = 请把这类请求从文件里去掉

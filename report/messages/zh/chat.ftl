chat_greeting = { $turns ->
    [0] 对话保存在 { $path }；按 Ctrl-D 结束
   *[other] 接着之前的 { $turns } 轮继续，对话保存在 { $path }；按 Ctrl-D 结束
}
chat_finishing_turn = 第 { $turn } 轮被中断了，先回答这一轮
chat_nothing_said = 没有要发送的消息
chat_resume_help = 对话已保存在 { $path }；加上 --resume 即可继续
chat_checking_again = 最新的交付物提交之后，验收标准有过改动，因此重新检查了一遍
chat_spec_is_draft = 这份规格还是未经确认的草稿；审阅之后，请运行 `specprobe confirm { $spec }`
chat_input_unreadable = 无法读取你的消息：{ $cause }
chat_stage_answering = 等待模型回复
chat_heading_deliverable = 交付物
chat_heading_check = 按标准检验的结果
chat_task_started = 正在进行 { $id } { $name }
chat_task_done = 已完成 { $id } { $name }
chat_task_blocked = 受阻于 { $id } { $name }
chat_task_learned = 记下教训：{ $id } { $name }
chat_task_put_back = 已退回待办 { $id } { $name }
chat_model_failed = { $model } 没有回答：{ $cause }
chat_turn_rejected = 服务商拒绝了这一轮，后续对话不会包含它：{ $cause }
chat_turn_refused = 这一轮被服务商的内容过滤拦截，后续对话不会包含它
chat_reply_cut_off = 回复因达到模型的 token 上限而被截断；请调高 `max_tokens`，或每次少要一些内容
chat_reply_blank = 模型的回复为空
chat_endless_tools = 模型调用了 { $rounds } 批工具仍未停止，这一轮已被结束
chat_summary_too_long = 摘要比要求的长度多出一倍以上
chat_exists = { $path } 已存在
chat_exists_help = 加上 --resume 可继续那段对话，或用 --transcript 指定别的文件
chat_output_taken = { $path } 里不是这段对话的交付物，因此不会被覆盖
chat_output_taken_help = 请用 --output 指定别的文件；加上 --resume 时，最新的交付物会立即写入
chat_transcript_in_use = 另一段对话正在写入这份记录
chat_transcript_foreign = 这不是 `chat` 生成的 UTF-8 对话记录
chat_transcript_newer = 这份对话记录由更新版本的 specprobe 生成
chat_transcript_other_spec = 这段对话针对的是规格 `{ $spec }` 的用例 `{ $case }`
chat_transcript_other_help = 请用 --transcript 指定别的文件
chat_transcript_damaged = 这一行不是对话的内容

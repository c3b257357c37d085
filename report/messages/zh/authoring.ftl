### 编写规格，以及按规格工作。

file_cannot_be_changed = 无法修改：{ $cause }
file_lost_spec = 其中已经没有规格 `{ $id }`

## lint

lint_unknown_rule = 可用的规则有：{ $rules }
lint_no_faults = { $specs } 份规格中没有发现问题。
lint_faults = { $specs } 份规格中有 { $errors } 个错误、{ $warnings } 个警告。可运行 `specprobe lint --explain { $code }` 查看说明。
lint_code_settles_all = { $total } 条验收标准中，代码可判定 { $code } 条。
lint_code_settles_some = { $total } 条验收标准中，代码可判定 { $code } 条；其余需要评审模型。
lint_code_settles_parts = { $total } 条验收标准中，代码可判定 { $code } 条，另有 { $both } 条可判定一部分；其余需要评审模型。

## context

context_unknown_view = 应为 gatherer、writer 或 reviewer
context_over_budget = 超出预算：仅目标、约束和当前任务就占了 { $tokens } 个 token
context_lines_left_out = 为了不超出预算，省略了 { $count } 行

## task

task_needs_reason = 把任务标为受阻时必须说明原因
task_needs_reason_help = 请用 --reason 说明卡在哪里
task_reason_unwanted = 只有受阻的任务才填写原因
task_reason_unwanted_help = 要记录行不通的做法，请用 --lesson
spec_has_no_tasks = 这份规格没有任务
spec_has_no_tasks_help = 请把任务列在 `tasks` 下
task_id_unknown = 没有 ID 为 `{ $id }` 的任务
task_id_unknown_help = 现有的任务是 { $ids }
task_id_shared = 有 { $count } 个任务的 ID 都是 `{ $id }`
task_id_shared_help = 请给每个任务不同的 ID
task_not_editable = 无法只修改任务 `{ $id }` 而不影响其他内容
task_not_editable_checklist_help = 请让它单独占一行，写成 `- [ ] 1.1 收集数据`
task_not_editable_yaml_help = 请把它单独写出来，例如 `- {"{"}id: t1, name: 收集数据{"}"}`
task_progress = 已完成 { $done }/{ $tasks }
task_progress_with_next = 已完成 { $done }/{ $tasks }；下一项：{ $id } { $name }

## confirm

draft_mark_not_removable = 无法安全地去掉草稿标记
draft_mark_not_removable_help = 请手动删除这个标记
confirm_lint_errors = `specprobe lint { $spec }` 发现了 { $count } 个错误
confirmed_draft = 已确认 { $id }。
confirmed_draft_as_version = 已确认 { $id }，在库中为第 { $number } 版。
confirm_no_draft = { $id } 不是草稿。
confirm_no_draft_as_version = { $id } 不是草稿，在库中为第 { $number } 版。
draft_more_items = ……文件里还有 { $count } 项

## 等待模型写作

stage_writing_questions = 正在拟定问题…
stage_drafting_spec = 正在起草规格…
stage_expanding_title = 正在展开标题…
stage_writing_scenarios = 正在编写场景…
stage_reviewing_scenarios = 正在复核…
failed_writing_questions = { $model } 拟定问题时出错：{ $cause }
failed_drafting_spec = { $model } 起草规格时出错：{ $cause }
failed_expanding_title = { $model } 展开标题时出错：{ $cause }
failed_writing_scenarios = { $model } 编写场景时出错：{ $cause }
failed_reviewing_scenarios = { $model } 复核时出错：{ $cause }
draft_output_exists = { $path } 已存在
draft_output_exists_help = 请删除它，或用 --output 指定别的文件

## new

new_request_empty = 需求是空的
new_request_empty_help = 请用一句话说明你想做什么
new_output_not_yaml = 新规格必须是 YAML 文件
new_output_not_yaml_help = --output 的文件名请以 .yaml 结尾
new_template_chosen = 以 { $id } 为模板：{ $title }
new_no_template = 库里没有相近的规格，因此不使用模板；可用 --from 指定一份
new_retry_help = 请重试或换一个模型；不加 --model 则会生成一份待填写的表单
new_resume_help = 问题和你的回答都已保存；加上 --answers { $path } 再次运行即可继续
new_draft_fault = { $path }:{ $line }: { $message } [{ $code }]
new_not_worth_a_spec = 这件事也许不值得写规格。满足以下任意两条时才划算：对话超过五轮、有三个或更多子任务、输出格式固定、一步出错会连累后续步骤
new_wrote_form = 已生成草稿 { $path }。填写完成后，请运行 `specprobe confirm { $path }`。
new_wrote_draft = 已生成草稿 { $path }。阅读并修改后，请运行 `specprobe confirm { $path }`。
interview_unfinished = 还有问题没有回答
interview_no_such_option = 没有选项 { $letter }
interview_bad_answer = 第 { $number } 题：{ $cause }
answers_for_another_request = 这些回答针对的是另一个需求
answers_for_another_request_help = 当时的需求是：{ $request }
answers_repeat_question = 第 { $number } 题回答了两次
answers_file_empty = 里面没有回答
answers_file_empty_help = 每行写一个回答：选项字母，或你自己的话
answers_left_unused = 模型只问了 { $questions } 个问题，有 { $unused } 个回答没有用上

## scenarios

step_definitions_unread = 有 { $count } 个步骤定义用了环视或其他不支持的语法，已略过
step_definitions_none = 那里没有找到步骤定义
scenarios_title_empty = 标题是空的
scenarios_title_empty_help = 请简要说明这些场景是关于什么的
scenarios_output_not_feature = 场景必须写入 feature 文件
scenarios_output_not_feature_help = --output 的文件名请以 .feature 结尾
scenarios_retry_help = 请重试或换一个模型；不加 --model 则会生成一份待填写的框架
scenarios_unreviewed_help = 场景保持第一个模型写出的原样
scenarios_without_file = 生成的场景
scenarios_reviewer_remark = 复核意见：{ $remark }
scenarios_ungrounded_names = 检索到的上下文里没有：{ $names }
scenarios_not_reviewed = 这些场景未经复核；可用 --reviewer 指定第二个模型
scenarios_skeleton_only = 这只是框架；用 --model 指定模型即可自动填写
scenarios_written = 已将 { $count } 个场景写入草稿 { $path }。阅读并修改后，请运行 `specprobe confirm { $path }`。

## scenarios --grade

stage_looking_up_names = 查找名称
grade_no_feature_files = 没有可评分的 feature 文件
grade_no_feature_files_help = 请指定 .feature 文件或它们所在的目录
grade_column_file = 文件
grade_column_scenarios = 场景
grade_column_preconditions = 前置条件
grade_column_failing_paths = 失败路径
grade_column_defined_steps = 已定义步骤
grade_column_known_names = 已知名称
grade_all_files = 全部
grade_more_findings = ……还有 { $count } 项；用 --json 可查看全部
grade_steps_not_matched = 没有匹配步骤；请用 --steps 指定步骤定义
grade_names_not_looked_up = 没有查找名称；请用 `specprobe add` 添加规格，API 文档则加上 --reference
grade_too_few_failing_paths = 应有 { $wanted } 条失败路径，实际只有 { $count } 条
grade_name_unknown = 检索到的上下文里没有 `{ $name }`
grade_step_undefined = 没有匹配的步骤定义：{ $step }
grade_no_precondition = 没有写明前置条件
grade_open_precondition = `{ $words }` 使前置条件不明确

## probes

probes_file_edited = 已被手动修改过，因此保持不变
probes_file_edited_help = `specprobe probes --yaml` 会打印最新的条目供你复制；删除这个文件则可从头再来
probes_file_saved = 已保存 { $path }
probes_kind_check = 检查
probes_kind_question = 提问
probes_kind_command = 命令
explain_place = 位置：{ $words }
explain_amount = 数量：{ $words }
explain_unit = 计数或匹配的对象：{ $words }
explain_text = 文本：{ $words }
explain_period = 时段：{ $words }
explain_form = 属性：{ $words }
explain_judged = 交给评审模型：{ $words }
explain_rival = 也可能指：{ $checks }
explain_condition = 前提须由评审模型判断：{ $words }
explain_stopped = 无法理解：{ $words }
explain_suggestion = 如果你是这个意思，改成下面的说法，代码就能检查：{ $wording }
stage_proposing = 生成建议
proposals_none_needed = 无需建议：每条标准都已审核过、已有建议，或已选定探针
proposal_failed = 未能为“{ $criterion }”生成建议：{ $cause }
proposals_unfinished_help = 再运行一次即可处理剩下的标准
proposals_saved = 已保存 { $count } 条建议；用 --review 或 --accept 确认后才会生效
proposals_unchanged = 模型认为有 { $count } 条标准无需修改
mistake_fails_good = 误判：“{ $check }”拦下了本应通过的输出：{ $example }
mistake_passes_bad = 误判：这些检查放过了不应通过的输出：{ $example }
example_repeated = “{ $text }”重复 { $times } 遍
example_once = “{ $text }”
proposals_review_needs_terminal = --review 需要在终端里使用
proposals_review_needs_terminal_help = 请改用 --accept 或 --reject；只处理一条时加上 --criterion
proposal_choice_later = 以后再说
proposal_choice_accept = 接受
proposal_choice_reject = 拒绝
proposals_none_waiting = 没有待处理的建议；可用 `specprobe probes --model MODEL` 生成
proposals_decided = 接受了 { $accepted } 条建议，拒绝了 { $rejected } 条

## 模型回复里的问题

reply_too_few_questions = 至少要有 { $count } 个问题
reply_question_unusable = 每个问题都要有题干和 2 到 4 个选项
reply_field_empty = `{ $field }` 是空的
reply_story_incomplete = `story`、`rules` 和 `features` 都不能为空
reply_too_few_features = { $wanted } 个功能必须各有一个条目
reply_feature_incomplete = 功能“{ $name }”需要有名称和两个失败场景
reply_scenario_incomplete = 场景“{ $name }”需要有 `name`、`given`、`when`、`then`，并在 `verify` 中为每条 `then` 各写一条说明

explain_tool = 工具：{ $words }
explain_against_context = 评审模型对照上下文检查输出，并引出缺少依据的说法
explain_against_reference = 评审模型对照参考答案检查输出，并引出不一致之处

task_still_waits = `{ $id }` 依赖的任务还没有完成：{ $others }
task_depends_on = 依赖 { $others }
new_question_open = 尚未确定：{ $question }
new_criterion_unjudgeable = “{ $criterion }”无法判定，因此没有列入标准
new_variables_unfilled = 请在 `cases` 下把这些变量的 TBD 换成实际的值：{ $names }
new_prompt_inherited = 草稿的提示词来自模板；请确认它要求的是新的工作
stage_revising_spec = 修订规格
failed_revising_spec = { $model } 未能修订规格：{ $cause }
revision_retry_help = 请重试或换一个模型
revision_empty = 没有说明要改什么
revision_empty_help = 请用一句话说明有什么变化
revision_not_native = 只能修订 YAML 规格
revision_not_native_help = 可用 `specprobe show { $spec } --yaml` 转换
revision_no_edits = 模型没有提出任何修改
revision_no_edits_help = 规格里可能已经是这样写的；如果不是，请指明要改哪一项
revision_fault = 修订之后，“{ $item }”有问题：{ $message } [{ $code }]
revision_from_user = 来自你的原话：“{ $quote }”
revision_from_model = 模型自行修改：你并没有这样要求
revision_task_reopened = { $task } 需要重做
revision_question = 是否应用这些修改？
revision_waits = 规格尚未改动；要应用这些修改，请运行 `specprobe revise { $spec } --accept`
revision_discarded = 规格未作改动
revision_accepted = 已修订 { $spec }。`specprobe log` 会列出历史版本，`restore` 可以恢复。
revision_none_waiting = { $spec } 没有待处理的修订
revision_none_waiting_help = 请给出一句话并加上 --model，让模型提出修订
revision_outdated = 提出这次修订之后，规格又有了变动
revision_outdated_help = 请让模型重新提出
revision_not_editable = 无法只修改“{ $item }”而不影响文件里的其他内容
revision_not_editable_help = 请手动修改；文件未作改动
reply_item_edited_twice = 有一项被修改了不止一次
reply_goal_only_replaced = 目标只能替换
reply_only_tasks_reopen = 只有任务可以重新打开
reply_no_such_item = `number` 必须是 `{ $field }` 的 { $count } 项之一
reply_criterion_has_code = 自带代码的标准不能替换

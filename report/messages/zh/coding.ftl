### 运行仓库里的代码：沙箱、测试，以及 `work`、`steps`、`mutate` 和 `drift` 命令。

## 沙箱

sandbox_unavailable = 无法在这个系统上隔离命令：{ $cause }
sandbox_unavailable_help = 在 Linux 上，请安装 bubblewrap 并启用用户命名空间；也可以用 --wrapper CMD 自行隔离，或用 --no-sandbox 自担风险
sandbox_namespaces_denied_help = 在 Ubuntu 24.04 及更新的版本上，请为 bwrap 添加允许 `userns` 的 AppArmor 配置（见 docs/sandbox.md），在一次性的 CI 机器上也可以运行 `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`；其他系统请启用用户命名空间；也可以用 --wrapper CMD 自行隔离，或用 --no-sandbox 自担风险
sandbox_needs_linux = 沙箱依赖 Linux 命名空间
sandbox_needs_bubblewrap = PATH 里没有 bubblewrap（`bwrap`）
sandbox_wrapper_failed = 包装命令无法运行命令：`{ $line }`：{ $output }
sandbox_wrapper_failed_help = 包装命令要能运行跟在它后面的参数，例如：docker run --rm -v $SPECPROBE_COPY:$SPECPROBE_COPY IMAGE
sandbox_scratch_failed = 无法在临时副本里运行命令：{ $cause }
sandbox_scratch_failed_help = 请确认临时目录可写
sandbox_path_unreadable = 无法开放 { $path } 的读取权限：{ $cause }
sandbox_is_off = 未启用沙箱：命令可以访问你的文件和网络
sandbox_over_time = 命令运行超过 { $seconds } 秒，已被终止
sandbox_over_output = 命令的输出超过 { $mib } MiB，已被终止
sandbox_over_memory = 命令占用的内存超过 { $mib } MiB，已被终止
sandbox_over_processes = 命令启动的进程超过 { $count } 个，已被终止

## 授权

sandbox_consent = 这个项目的文件请求：{ $actions }
sandbox_action_wrapper = 用 { $line } 代替沙箱
sandbox_action_unconfined = 不经沙箱运行命令
sandbox_action_setup = 在每条命令之前运行 { $line }
sandbox_action_teardown = 在每条命令之后运行 { $line }
sandbox_action_read = 允许命令读取 { $path }
sandbox_action_set = 运行命令时把 { $name } 设为 { $value }
tests_consent = 这个项目的文件请求运行以下测试：{ $lines }

## 仓库和补丁

repository_not_a_folder = 不是目录
repository_not_a_folder_help = 请指定存放代码和测试的目录
repository_secrets_withheld = 以下文件可能含有密钥，测试和模型都看不到：{ $files }；如果测试需要其中某个，请用 --readable 指定
repository_too_large = 超过了 { $mib } MiB 或 { $files } 个文件的上限
repository_too_large_help = 请把构建产物和数据写进 .gitignore
protection_pattern_invalid = `{ $pattern }` 不是有效的匹配模式：{ $cause }
patch_hunk_cut_short = 这个文件的某个补丁块不完整
patch_outside_repository = { $path } 不在仓库内
patch_does_not_fit = 补丁无法应用到 { $path }
patch_does_not_fit_help = 请使用生成这个补丁时的仓库

## 测试结果

tests_passed = { $count } 个测试通过
tests_failed = { $count } 个测试失败
tests_failed_with_first = { $count } 个测试中有 { $failed } 个失败；{ $first }
tests_exit_status = 退出码 { $status }
tests_failure_with_log = { $failure }：{ $log }
tests_changed_protected_file = 运行时改动了受保护的文件 { $path }
tests_wrote_no_report = 命令没有向 JUnit 文件写入任何测试用例
tests_wrote_nothing_to = 命令没有向 { $path } 写入任何测试用例
tests_none_named = 没有名为 `{ $name }` 的测试
tests_case_skipped = { $test } 被跳过了
tests_none_ran = 命令没有运行任何测试

environment_at_fault = 环境问题：{ $cause }
environment_setup_failed = 准备命令失败：{ $log }
environment_lacks_program = 沙箱可见的位置没有安装 `{ $name }`
environment_lacks_module = 没有安装 `{ $name }`
environment_lacks_service = 有服务没有启动
environment_lacks_network = 沙箱里没有网络
environment_disk_full = 磁盘已满

## 看似成功、实则不然的原因

evasion_test_gone = { $test } 在改动前运行过，现在却不见了或被跳过了
evasion_test_skipped = { $test } 被跳过了，而且不是测试自己要求跳过的
evasion_file_not_run = { $file } 里的测试一个都没有运行
evasion_fewer_passed = 改动前运行了 { $before } 个测试，现在只有 { $passed } 个通过
evasion_tests_skipped = 有测试被跳过了，而且不是测试自己要求跳过的
evasion_no_summary = 测试程序还没给出结果就结束了
evasion_early_exit = { $script } 没有运行到最后
evasion_forged_report = { $report } 不是运行测试生成的

## 拒绝工具调用的原因

refusal_unknown_tool = 没有这个工具；可用的工具有 { $tools }
refusal_invalid_arguments = 参数无效：{ $cause }
refusal_path_too_long = 路径太长
refusal_outside_repository = 路径指向仓库之外
refusal_protected = 文件受保护：测试及其配置不能修改
refusal_test_report = 这是测试报告，只能由测试写入
refusal_is_folder = 这个路径是目录
refusal_file_in_path = 路径中有一段是文件而不是目录
refusal_bad_name = 文件名不能包含控制字符、`\` 或 `"`，首尾也不能是空格
refusal_left_out = 这个路径不在副本里，无法修改
refusal_not_text = 只能写入或替换 UTF-8 文本
refusal_content_too_large = 内容超过 { $mib } MiB
refusal_file_too_large = 文件超过 { $kib } KiB
refusal_of_path = { $path }：{ $refusal }

## `work` 的一轮如何结束

try_solved = 测试在干净的副本里通过
try_out_of_attempts = { $count } 次尝试全部失败
try_out_of_steps = { $count } 步已用完
try_out_of_tokens = 工具返回内容的 { $count } 个 token 预算已用完
try_model_idle = 模型连续 { $count } 次回复都没有调用工具
try_model_declined = 模型拒绝了这项任务
try_reply_cut_off = 模型的回复因达到 token 上限而被截断
try_reply_aborted = 服务器中断了模型的回复
try_self_test_refused = 自检因调用被拒而停止：{ $refusal }
try_self_test_has_no_rule = 自检没有适用于这个失败的规则
try_accepted = 在检查点被接受，但仍有测试失败
try_given_up = 在检查点放弃
try_paused = 在检查点暂停
try_ending_with_evidence = { $ending }；{ $evidence }

## 生成步骤定义

steps_behave_failed = behave 无法加载 feature 及其步骤：{ $log }
steps_python_failed = python3 无法分析这些步骤：{ $log }
steps_embed_connection_string = 步骤里写死了连接字符串，应改为从环境变量读取
steps_hide_code = 步骤里有可能对读者隐藏代码的字符
steps_still_undefined = 步骤 `{ $step }` 仍未定义
steps_assert_nothing = 步骤 `{ $step }` 没有任何断言
steps_scenario_passes = 功能尚未实现，场景 `{ $scenario }` 却已经通过
steps_scenario_skips = 功能尚未实现时，场景 `{ $scenario }` 会自行跳过
steps_rejected = 模型的建议未被采纳：{ $cause }
steps_rejected_help = 请重试或换一个模型；如果功能已经实现，请加上 --implemented
steps_unanswered_help = 请重试
steps_tools_help = behave 和 python3 必须在 PATH 里；也可以用 --behave CMD 指定 behave 的启动方式
steps_no_feature = { $path } 不是 { $repo } 里的 .feature 文件
steps_no_feature_help = 请用 --repo DIR 指定仓库；被 git 忽略的文件不算在内
steps_all_defined = { $feature } 的所有步骤都已定义
steps_all_defined_help = 可以用 behave 或 `specprobe work` 运行它
steps_written = 已写入 { $path }，其中定义了 { $count } 个步骤。
steps_rename = 这些代码由模型编写；审阅之后，请把文件改名为 { $place }

## 开始和继续 `work`

model_wrote_own_tests = 代码和测试（{ $tests }）都是 { $model } 写的；请审阅这些测试
patch_author_wrote_tests = 代码和测试（{ $tests }）都出自补丁的作者；请审阅这些测试
work_spec_is_draft = 规格 `{ $id }` 还是草稿
work_spec_is_draft_help = 审阅之后，请运行 `specprobe confirm { $spec }`
work_patch_is_source = { $path } 是仓库里的文件，不是补丁
work_patch_is_source_help = 请给 --patch 指定要写入的文件，例如 work.patch
work_tests_cannot_tell = `{ $command }` 无法判断工作是否完成：{ $cause }
work_tests_cannot_tell_help = 命令只能看到 PATH 里的工具链，也没有网络；可用 --readable PATH 开放更多路径
work_tests_pass_already = 测试本来就能通过，无法证明工作已经完成
work_tests_pass_already_help = 请写一个在满足规格之前会失败的测试
work_environment_fails = 还没开始改动，测试就因环境问题失败了：{ $cause }
work_has_finished = 运行 #{ $id } 已经结束
work_cannot_resume = 运行 #{ $id } 无法继续：{ $cause }
work_not_saved = 它没有保存进度
work_terms_changed = 它当时用的是另一份规格、测试命令或模型
work_repository_changed = 它编辑过的某个文件在仓库里有了变动
work_start_afresh_help = 请去掉 --resume，重新开始
work_not_at_checkpoint = 这次运行并没有停在检查点
work_not_at_checkpoint_help = 只加 --resume 即可继续

## `work` 的过程

work_try_number = 第 { $number } 轮，共 { $of } 轮
work_refused_label = 已拒绝：
checkpoint_label = 检查点：
checkpoint_summary = 已执行 { $steps } 步，改动了 { $files } 个文件；{ $allowed } 次尝试机会中已失败 { $failed } 次。
checkpoint_more_lines = ……还有 { $count } 行
checkpoint_remark = 模型说：{ $remark }
checkpoint_question = 请选择
checkpoint_go_on = 进行最后一次尝试
checkpoint_accept = 接受补丁，尽管仍有测试失败
checkpoint_give_up = 放弃
checkpoint_later = 以后再说

## `work` 的结果

work_column_try = 轮次
work_column_steps = 步数
work_column_refused = 被拒
work_column_tokens = 读取的 token
work_column_ending = 结果
work_wrote_patch = 已写入 { $path }，改动了 { $files } 个文件。
work_wrote_no_patch = 没有生成补丁。
work_saved = 进度已保存；在原命令后加上 --resume 即可继续
work_saved_at_checkpoint = 进度已保存；在原命令后加上 --resume 即可继续，也可以加上 --resume --accept 或 --resume --give-up
work_hand_over_not_started = 无法启动 --on-success 命令：{ $cause }
work_hand_over_failed = --on-success 命令失败（{ $status }）

## 对补丁做变异

mutate_no_tests = 没有可运行的测试
mutate_no_tests_help = 请指定 --test CMD，或给规格加上命令探针
mutate_no_lines = 补丁新增的行里没有可以变异的
mutate_no_lines_help = 变异只针对新增代码行里的运算符、数字和返回值，不包括测试
mutate_tests_fail = 补丁未经变异时，测试就无法通过：{ $cause }
mutate_tests_fail_help = 请先让测试通过，否则每处变异都像是被发现了
mutate_stage = 变异测试
mutate_change_survived = 没有测试发现这处变异
mutate_changes_caught = { $count } 处变异中发现了 { $caught } 处（{ $share }）
mutate_changes_unviable = { $summary }；另有 { $count } 处无法编译

## 对输出做变异

mutate_output_fails = 这条输出本来就不满足“{ $criterion }”
mutate_output_fails_help = 请提供一条能通过的输出；`specprobe check` 会显示判定依据
mutate_no_checks = 没有可测试的检查
mutate_no_checks_help = `specprobe probes` 会显示哪些标准可由代码判定
mutate_heading_survivors = 没有被任何检查发现的破坏
mutate_heading_never_failed = 任何破坏都没能触发的标准
mutate_heading_untested = 代码无法判定，因而未测试的标准
mutate_heading_unmoved = 改动后本不该通过的检查
mutate_at_line = 第 { $line } 行
mutate_outputs_caught = { $count } 条被破坏的输出中发现了 { $caught } 条（{ $share }）
mutate_alterations_noticed = { $count } 项收紧或取反的检查中，有 { $changed } 项改变了判定

harm_drop_section = 删除章节
harm_drop_row = 删除表格行
harm_repeat_row = 重复表格行
harm_swap_rows = 与下一行互换
harm_blank_cell = 清空单元格
harm_drop_item = 删除列表项
harm_drop_field = 删除字段
harm_blank_field = 清空字段
harm_change_number = 改动数字
harm_insert_forbidden = 插入禁用内容
harm_cut_short = 截断于
harm_pad = 重复多遍
harm_empty = 全部清空

## 偏离

transcript_invalid_json = 不是有效的 JSON：{ $cause }
transcript_empty = 里面没有消息
transcript_several_conversations = 里面有多段对话；请一次只提供一段
transcript_unknown_role = 第 { $number } 条消息的角色 `{ $role }` 无法识别
transcript_help = 对话记录是由消息组成的 JSON 或 JSON Lines，每条消息都有 `role` 和 `content`
drift_no_turns = 这份对话记录里没有助手的发言
drift_spec_revised = 规格在第 { $turn } 轮之后有过改动；每一轮只按模型当时已知、且规格仍保留的规则检查
drift_no_turns_help = 助手消息的角色应为 `assistant`
drift_kind_requirement = 需求
drift_kind_role = 角色
drift_kind_format = 格式
drift_kind_fact = 事实
drift_found = 从第 { $turn } 轮开始偏离（共 { $turns } 轮，第 { $message } 条消息）
drift_not_found = { $turns } 轮均未偏离
drift_no_standard = 未作规定
drift_unscored = 未评分：{ $reason }
drift_partly_unscored = { $checks } 项检查未发现偏离；其余未评分：{ $reason }
drift_unscored_at_turn = 第 { $turn } 轮：{ $evidence }
drift_may_be_earlier = 偏离可能开始得更早，因为之前有未评分的部分：{ $reason }

harm_drop_call = 删除调用
harm_repeat_call = 重复调用
harm_swap_calls = 与下一次调用互换
harm_change_argument = 改动参数
harm_add_call = 增加调用
harm_empty_reply = 清空之前的回复
harm_drop_context = 清空检索结果
harm_add_passage = 检索到禁用内容
harm_raise_usage = 大幅增加耗时、token 和费用

drift_stage_reading = 分析对话
refusal_no_such_file = 没有这个文件
refusal_passage_missing = 文件里没有这段文字；请连同缩进原样照抄
refusal_passage_repeated = 这段文字出现了不止一次；请多给出前后几行

### 运行的创建、门禁、对比和保存。

## 查找运行

no_such_run = 没有名称或 ID 为 `{ $name }` 的运行
no_base_run = 找不到已完成且有评分结果的运行 `{ $name }`，无从对比
no_baseline_help = 请用 `specprobe baseline RUN` 设定基线，或导入一个
see_runs = 请查看 `specprobe runs`

## 选项

max_unscored_out_of_range = `max_unscored` 超出范围
expected_share = 应为 0 到 1 之间的比例，或百分数
expected_amount = 应为不小于 0 的数
expected_shard = 应为 I/N，其中 I 取 1 到 N，例如 2/8
expected_baseline_name = 名称不能为空，也不能形似运行 ID
alpha_out_of_range = `alpha` 不能是 { $alpha }
alpha_out_of_range_help = 请填写大于 0 且不超过 0.5 的比例，例如 0.05
margin_out_of_range = `margin` 不能是 { $margin }
margin_out_of_range_help = 请填写 0 到 1 之间的比例；0.05 即 5 个百分点
equivalence_needs_base = --require-equivalent 缺少对比对象
equivalence_needs_base_help = 请加上 --against BASE

## 调用模型

model_has_no_price = `{ $name }` 没有配置价格，无法执行 --cost-budget
model_has_no_price_help = 请在 specprobe.toml 里配置这个模型，并写上 `price = { "{" } input = …, output = … { "}" }`
model_judges_itself = `{ $name }` 在评审自己的输出，而模型往往偏袒自己
stopped_early = 提前停止：{ $cause }
two_steps = { $first }；{ $then }
how_to_resume = 已完成的部分都已保存；在原命令后加上 --resume 即可继续
progress_calling = 调用中
progress_checking = 检查中
progress_judging = 评审中
progress_judging_base = 重新评审基准
progress_running_tests = 测试中
progress_outputs = { $count } 条输出
progress_calls_failed = （{ $count } 次调用失败）
call_count = { $count } 次调用
dry_run_total = 将调用模型 { $count } 次。
dry_run_total_with_judges = 将调用模型 { $count } 次，调用评审模型最多 { $judged } 次。
dry_run_model = 模型预计输入约 { $input } 个 token，输出约 { $output } 个。
dry_run_model_priced = 模型预计输入约 { $input } 个 token，输出约 { $output } 个，费用约为 { $cost }。
dry_run_judges = 评审模型预计输入约 { $input } 个 token，输出约 { $output } 个。
dry_run_judges_priced = 评审模型预计输入约 { $input } 个 token，输出约 { $output } 个，费用约为 { $cost }。
dry_run_assumption = 每条输出按 { $tokens } 个 token 估算，不含思考过程。
usage_of_model_before = 模型（原运行）：{ $parts }
usage_of_model = 模型：{ $parts }
usage_of_judges = 评审模型：{ $parts }
usage_tokens = 输入 { $input } 个 token，输出 { $output } 个
usage_cost = 费用 { $cost }
usage_served_by = 由 { $models } 应答
several_models_answered = 这次运行里有多个模型应答：{ $models }

## 继续运行

nothing_to_resume = 没有可继续的运行 `{ $label }`，将开始新的运行
run_was_complete = 运行 `{ $label }` 此前已经完成；以下是保存的结果
cannot_resume = 运行 `{ $label }` 无法继续：{ $cause }
cannot_resume_help = 请撤销改动，或去掉 --resume 开始新的运行；`specprobe rescore` 可以复用它的输出
resume_model_changed = 模型、地址或配置有了变动
resume_application_changed = 已有输出生成之后，应用的代码有了变动
resume_trial_gone = 它含有 { $spec } / { $case } 的一次试验，而现在已不再需要
resume_sample_changed = { $spec } / { $case } 的提示词或已保存的输出有了变动
resume_probes_changed = 它已经完成，而探针或评审模型有了变动
resume_fewer_trials = 它已经完成，但试验次数比现在要求的少
resume_would_retry = 加上 --resume 可重试 { $count } 次失败的调用

## 已保存的输出，以及重新评分

no_outputs_for_specs = { $path } 里没有这些规格的输出
no_outputs_for_specs_help = 每行都要有 `output`；有多份规格或多个用例时，还要有 `spec` 和 `case`
cases_without_output = 有 { $count } 个用例没有输出：{ $names }
run_names_no_specs = 这次运行没有记录规格的位置
run_names_no_specs_help = 请在运行名称后面指定规格
run_has_no_such_outputs = 运行 `{ $label }` 里没有这些规格的输出
run_has_no_such_outputs_help = 请指定它当时使用的规格
outputs_left_out = 有 { $count } 条输出对应的用例不在这些规格里，已略过
no_command_probe = 没有哪条标准带命令探针；请在探针文件里添加，写成 `probes: [{ "{" }command: { "{" }run: CMD{ "}}" }]`

## 门禁

nothing_for_code = 这里没有单靠代码就能判定的内容
gated_run_headline = 运行 { $run }：{ $headline }
sampling_afresh = 正在对 { $count } 个用例重新采样，以确认下降
second_sample_stopped = 第二次采样提前停止：{ $cause }
shortfall_floor_demand = 通过率达到下限
shortfall_below_floor_title = 低于下限
shortfall_below_floor = 通过率为 { $rate }，低于 { $floor }% 的下限。
shortfall_no_rate_title = 没有通过率
shortfall_no_rate = 没有任何结果得到评分，无法判断通过率是否达到下限。
shortfall_unscored_demand = 所有结果都已评分
shortfall_unscored_title = 部分未评分
shortfall_unscored = 这次运行有 { $count } 项结果未评分：{ $reason }

## 对比

no_case_in_common = { $base } (#{ $base_id }) 和 { $new } (#{ $new_id }) 没有共同的用例
no_case_in_common_help = 用例按规格 ID 和用例 ID 配对；请让两次运行使用相同的规格
compared_with_itself = { $label } (#{ $id }) 正在与自己对比
stored_run_unfinished = { $label } (#{ $id }) 未完成
no_such_finished_runs = 没有符合条件且已完成的运行
runs_lack_criterion = 这些运行里没有这条标准
runs_lack_criterion_help = `specprobe history --all` 会列出全部标准

## 由其他版本的 specprobe 评分的运行

remark_rescored = { $run } 原先由另一个版本的 specprobe 评分，因此对比前对它保存的 { $count } 条输出重新评了分。
headline_outdated = 两次运行由不同版本的 specprobe 评分，而较早的结果有一部分无法重新评分。
remark_outdated = 对比不完整：由另一个版本的 specprobe 评分的结果，有一部分无法重新评分。
left_out_outdated = 未纳入对比：{ $count } 个探针由另一个版本的 specprobe 评分，例如 { $example }
outdated_without_outputs = { $label } (#{ $id }) 由另一个版本的 specprobe 评分，而库里没有它的输出，无法重新评分
outdated_without_judge = { $label } (#{ $id }) 由另一个版本的 specprobe 评分，重新评分需要评审模型
outdated_pin_help = 如果认可较新的运行，请把它设为基线：`{ $command }`
outdated_run_help = 请重跑那次运行：`{ $command }`
outdated_judge_help = 请运行 `{ $command }`
judging_base_stopped = 重新评审基准时提前停止：{ $cause }

## 校准

no_judge_to_measure = 没有要衡量的评审模型
no_judge_to_measure_help = 请用 --judge MODEL 指定
no_row_needs_judge = { $path } 里没有需要评审模型的行
no_row_needs_judge_help = 请标注代码无法判定的标准
calibrate_again_help = 再运行一次即可继续；已有的评审结果都已缓存
calibration_disagreement = 第 { $line } 行，评审判为{ $verdict }
calibration_more_disagreements = ……还有 { $count } 处分歧；用 --json 可查看全部
calibration_people_said = 人工标注
calibration_judged_pass = 判为通过
calibration_judged_fail = 判为未通过
calibration_unscored_column = 未评分
calibration_accuracy = 平衡准确率  { $accuracy }（95% 置信区间：{ $low } 至 { $high }；随机猜测为 50%）
calibration_no_accuracy = 平衡准确率  –（两种标注都要有已评分的行）
calibration_kappa = Kappa 系数  { $kappa }
calibration_unscored = 未评分      { $share }
calibration_left_out = 有 { $count } 行由代码判定或前提不成立，未计入

## 列出、设定基线和清理

runs_column_id = ID
runs_column_name = 名称
runs_column_run = 运行
runs_column_label = 名称
runs_column_started = 开始时间
runs_column_source = 来源
runs_column_pass = 通过
runs_column_fail = 未通过
runs_column_unscored = 未评分
runs_column_rate = 通过率
runs_unfinished = 未完成
runs_shard = 分片 { $shard }
runs_second_sample = 第二次采样
runs_pinned_as = 已设为基线 { $names }
no_such_runs_yet = 还没有这样的运行；可用 `specprobe run` 创建
nothing_pinned = 还没有基线；请用 `specprobe baseline RUN` 设定
nothing_pinned_as = 没有名为 `{ $name }` 的基线
nothing_pinned_as_help = 请查看 `specprobe baseline`
cannot_pin_partial = { $label } (#{ $id }) 未完成，或只是测试集的一部分
cannot_pin_partial_help = 请用 `run --resume` 或 `merge` 补全，或另选一次运行
cannot_pin_unscored = { $label } (#{ $id }) 没有任何评分结果，无法用于对比
cannot_pin_unscored_help = 请用 `run --resume` 或 `rescore` 补全，或另选一次运行
prune_would_delete = 将删除 { $count } 次运行，保留 { $kept } 次
prune_deleted = 已删除 { $count } 次运行，保留 { $kept } 次

## 导出、导入和合并

no_runs_to_export = 没有可导出的运行
no_runs_to_export_help = 可用 `specprobe run` 创建
exported_runs = 已将 { $count } 次运行导出到 { $path }
imported_runs = 已导入 { $count } 次运行
imported_runs_some_known = 已导入 { $count } 次运行；另有 { $known } 次库里已有
imported_baseline = 基线 `{ $name }` 现为 { $run }
imported_baseline_stays = 基线 `{ $name }` 保持不变；加上 --pin 可改为 { $run }
merge_unfinished_help = 请用 `run --resume` 跑完
merge_left_over = 分片 { $shard } 结束六个多小时后，下一个分片才开始，它可能是之前某晚遗留的
merge_done_before = 这些分片来自之前的运行，已经合并为 #{ $id }
merge_old_help = 请重跑这些分片；如果确实要用它们，请加上 `--allow-old`
merge_mismatched_help = 所有分片请使用相同的规格和选项
merge_wrong_parts_help = 同一次 `run --shard I/N` 的每个分片都要提供，且只提供一次；`specprobe runs` 会显示它们的 ID

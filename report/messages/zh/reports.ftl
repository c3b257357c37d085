### 终端和报告文件里的运行、对比和历史。

## 数字和名称

interval_range = { $low } 至 { $high }
interval_heading = { $percent }% 置信区间
amount_in_seconds = { $amount } 秒
amount_in_points = { $amount } 个百分点
name_with_repeat = { $name }，第 { $repeat } 次
run_with_date = { $date } 的 { $run }
must_mark = （必须项）
cell_with_unscored = { $passed }/{ $scored }，{ $unscored } 项未评分
verdict_word = { $verdict ->
    [pass] 通过
    [fail] 未通过
    [unscored] 未评分
   *[skipped] 跳过
}
conclusion_word = { $conclusion ->
    [improved] 有提升
    [quiet] 未发现退化
    [suspected] 疑似退化
    [inconclusive] 尚无定论
   *[regressed] 出现退化
}

## 列和行

column_spec = 规格
column_case = 用例
column_criterion = 标准
column_probe = 探针
column_evidence = 判定依据
column_base = 基准
column_new = 新运行
column_points = 百分点
column_adjusted_p = 校正 p 值
column_change = 变化
column_measure = 指标
column_trend = 趋势
column_latest = 最新
column_decline = 下降情况
column_recent_runs = 最近的运行
column_run = 运行
column_started = 开始时间
column_source = 来源
column_pass_rate = 通过率
column_unscored = 未评分
column_cost = 费用
column_latency = 延迟
row_overall = 总体
row_all_specs = 全部规格
row_all_criteria = 全部标准

measure_served_model = 实际应答的模型
measure_cost = 费用
measure_cost_per_output = 每条输出的费用
measure_judge_cost = 评审费用
measure_input_tokens = 平均输入 token 数
measure_output_tokens = 平均输出 token 数
measure_median_latency = 延迟中位数
measure_p95_latency = P95 延迟
measure_agent_steps = 智能体平均步数

## 终端上的列

screen_column_spec = 规格
screen_column_criterion = 标准
screen_column_probe = 探针
screen_column_passed = 通过
screen_column_base = 基准
screen_column_new = 新运行
screen_column_points = 百分点
screen_column_adjusted_p = 校正 p 值
screen_column_trend = 趋势
screen_column_latest = 最新
screen_column_first_bad = 首次变差
screen_column_flaky_in = 不稳定次数
screen_column_recent_runs = 最近的运行
screen_column_run = 运行
screen_column_started = 开始时间
screen_column_source = 来源
screen_column_pass_rate = 通过率
screen_column_unscored = 未评分
screen_column_cost = 费用
screen_column_latency = 延迟

## 标题和章节

title_of_run = 运行 { $run }
title_of_comparison = { $new } 对比 { $base }
title_with_conclusion = { $conclusion }：{ $new } 对比 { $base }
title_of_history = { $count } 次运行的历史
section_failures = 未通过项
section_failed_musts = 未通过的必须项
section_flipped_cases = 结果翻转的用例
section_pass_rates = 通过率
section_cost_and_speed = 费用和速度
section_changes = 变化
section_changes_in_run = { $run } 的变化
section_changes_over_cases = { $count } 个用例上的变化
section_criteria = 验收标准
section_trends = 趋势
section_flaky_probes = 不稳定的探针
section_runs = 运行
section_runs_newest_first = 运行（从新到旧）
table_more_rows = ……还有 { $count } 行。

## 一次运行

run_pass_rate = 已评分的 { $scored } 项结果中有 { $passed } 项通过（{ $rate }）。
run_pass_rate_so_far = 运行未完成。到目前为止，已评分的 { $scored } 项结果中有 { $passed } 项通过（{ $rate }）。
run_nothing_scored = 没有任何结果得到评分。
run_nothing_scored_so_far = 运行未完成。到目前为止，没有任何结果得到评分。
run_is_one_shard = 这只是测试集的分片 { $shard }。
run_must_failed = { $others ->
    [0] 必须项{ $criterion }在 { $spec } / { $case } 上未通过。
   *[other] 必须项{ $criterion }在 { $spec } / { $case } 上未通过，另有 { $others } 处必须项未通过。
}
run_unscored_for_reason = { $count } 项未评分：{ $reason }
reason_checks_only = 已按 --checks-only 略过
reason_with_judge_hint = { $reason }；请用 --judge MODEL 指定

run_summary_line = 运行 { $label } (#{ $id })，共 { $outputs } 条输出
run_totals = { $skipped ->
    [0] 通过 { $passed } 项，未通过 { $failed } 项，未评分 { $unscored } 项
   *[other] 通过 { $passed } 项，未通过 { $failed } 项，未评分 { $unscored } 项，跳过 { $skipped } 项
}
run_totals_with_rate = { $totals }（已评分结果的通过率为 { $rate }）
run_more_criteria = ……还有 { $count } 条标准，表现都不比以上的差；用 --json 可查看全部
run_failure_times = （{ $count } 次）
run_more_failures = ……还有 { $count } 项未通过

## 通过率的变化。每条都是完整的陈述，在后面的消息里用作 `$change`。

change_opening = { $direction ->
    [fell] { $of ->
        [criterion] { $spec } 中{ $criterion }的通过率从 { $base } 降至 { $new }
        [everywhere] { $criterion }的通过率从 { $base } 降至 { $new }
        [tag] 带标签{ $tag }的用例，通过率从 { $base } 降至 { $new }
        [spec] 规格 { $spec } 的通过率从 { $base } 降至 { $new }
       *[all] 总通过率从 { $base } 降至 { $new }
    }
   *[rose] { $of ->
        [criterion] { $spec } 中{ $criterion }的通过率从 { $base } 升至 { $new }
        [everywhere] { $criterion }的通过率从 { $base } 升至 { $new }
        [tag] 带标签{ $tag }的用例，通过率从 { $base } 升至 { $new }
        [spec] 规格 { $spec } 的通过率从 { $base } 升至 { $new }
       *[all] 总通过率从 { $base } 升至 { $new }
    }
}
change_within = { $direction ->
    [fell] { $of ->
        [criterion] { $spec } 中{ $criterion }的通过率从 { $base } 降至 { $new }
        [everywhere] { $criterion }的通过率从 { $base } 降至 { $new }
        [tag] 带标签{ $tag }的用例，通过率从 { $base } 降至 { $new }
        [spec] 规格 { $spec } 的通过率从 { $base } 降至 { $new }
       *[all] 总通过率从 { $base } 降至 { $new }
    }
   *[rose] { $of ->
        [criterion] { $spec } 中{ $criterion }的通过率从 { $base } 升至 { $new }
        [everywhere] { $criterion }的通过率从 { $base } 升至 { $new }
        [tag] 带标签{ $tag }的用例，通过率从 { $base } 升至 { $new }
        [spec] 规格 { $spec } 的通过率从 { $base } 升至 { $new }
       *[all] 总通过率从 { $base } 升至 { $new }
    }
}

## 对比得出这个结论的原因

headline_drop = { $others ->
    [0] { $change }。
   *[other] { $change }。另有 { $others } 条标准也下降了。
}
headline_drop_not_repeated = { $change }，但重新生成的输出没有复现这次下降。
headline_run_unfinished = 运行 { $run } 未完成。
headline_probes_lost = 基准评过分的探针中，有 { $share } 在新运行里缺失或未评分。
headline_other_judge = 两次运行的评审模型不同，需要先对其中一次重新评分，才能对比由评审判定的部分。
headline_nothing_in_common = 两次运行没有共同的已评分结果。
headline_improved = { $change }，而且没有哪一项的下降超出随机波动。
headline_inconclusive = 没有哪一项的下降超出随机波动，但换一批同类用例，变化可能在 { $low } 至 { $high } 个百分点之间。

## 阅读对比时还需要知道的事

remark_also_dropped = 此外，{ $change }。
remark_run_unfinished = 对比不完整：运行 { $run } 未完成。
remark_probes_lost = 对比不完整：基准评过分的探针中，有 { $share } 在新运行里缺失或未评分。
remark_drop_confirmed = 对可疑用例重新生成输出后，下降再次出现。
remark_second_sample_incomplete = 第二次采样不完整，因此保留告警。
remark_equivalent = 两次运行等效：换一批同类用例，变化也会在 { $low } 至 { $high } 个百分点之间，不超过 { $margin } 个百分点的容差。
remark_meanwhile_gained = 与此同时，{ $change }。
remark_detectable_drop = 如果总通过率下降约 { $points } 个百分点，这次对比就能发现。
remark_suite_too_small = 测试集太小，无法可靠地发现下降。
remark_settle_with_cases = 再增加约 { $cases } 个用例，就能判断两次运行是否等效。
remark_settle_with_repeats = 每个用例重复约 { $repeats } 次，就能判断两次运行有无差异。
remark_settle_with_either = 再增加约 { $cases } 个用例，或每个用例重复 { $repeats } 次，就能判断两次运行是否有差异。
remark_served_model_changed = 这个名称背后的模型从 { $before } 变成了 { $after }。

## 没有纳入对比的探针

left_out_example = { $spec } / { $case } 的{ $criterion }
left_out_example_with_evidence = { $spec } / { $case } 的{ $criterion }（{ $evidence }）
left_out_missing_case = 未纳入对比：{ $count } 个探针所属的用例不在新运行里，例如 { $example }
left_out_unscored_in_new = 未纳入对比：{ $count } 个探针在新运行的部分或全部重复中未评分，例如 { $example }
left_out_changed_probe = 未纳入对比：{ $count } 个探针在基准之后被修改或删除，例如 { $example }
left_out_other_judge = 未纳入对比：{ $count } 个探针由不同的评审模型判定，例如 { $example }
left_out_unscored_in_base = 未纳入对比：{ $count } 个探针在基准里未评分，例如 { $example }
left_out_unscored_in_both = 未纳入对比：{ $count } 个探针在两次运行里都未评分，例如 { $example }
left_out_new_case = 未纳入对比：{ $count } 个探针所属的用例不在基准里，例如 { $example }
left_out_new_probe = 未纳入对比：{ $count } 个探针是基准里没有的，例如 { $example }
left_out_skipped = 未纳入对比：{ $count } 个探针的前提在至少一次运行里不成立，例如 { $example }

## 终端上的对比

comparison_cases_in_common = { $base } → { $new }，共同用例 { $count } 个
comparison_all_specs = { $count } 份规格
comparison_some_specs = { $count } 份规格中的 { $shown } 份
comparison_all_criteria = { $count } 条标准
comparison_some_criteria = { $count } 条标准中的 { $shown } 条
comparison_kinds_of_check = 检查类型
kind_of_check = { $kind ->
    [wording] 措辞
    [length] 长度
    [structure] 结构
    [values] 取值
    [format] 格式
    [language] 语言
    [tools] 工具调用
    [context] 上下文
    [usage] 用量
    [judged] 评审
    [grader] 评分器
    [command] 命令
   *[other] { $kind }
}
comparison_flips = 结果翻转：{ $worse } 项变差，{ $better } 项变好
hidden_must_failures = ……还有 { $count } 处必须项未通过；用 --all 或 --html 可查看
hidden_flips = ……还有 { $count } 项翻转；用 --all 或 --html 可查看
hidden_criteria = ……还有 { $count } 条标准；用 --all 或 --html 可查看
hidden_flaky_probes = ……还有 { $count } 个不稳定的探针；用 --all 或 --html 可查看

## 历史

history_criterion_fell = { $spec } 中{ $criterion }的通过率从 { $before } 降至 { $since }，始于 { $run }。
history_criterion_failed = { $spec } 中的{ $criterion }从 { $run } 开始未通过，至今没有恢复。
history_others_declined = { $others ->
    [0] { $first }
   *[other] { $first }另有 { $others } 条标准也下降了。
}
history_only_one_run = 目前只有一次运行，还看不出趋势。
history_no_decline = 这 { $count } 次运行中，没有哪条标准持续下降。
history_cell_fell = 从 { $before } 降至 { $since }，始于 { $run }
history_cell_failed = 从 { $run } 开始未通过，至今没有恢复
history_model_changed = 在 { $run } 中，实际应答的模型从 { $from } 变成了 { $to }。
history_fingerprint_changed = 在 { $run } 中，服务器指纹从 { $from } 变成了 { $to }。
history_marks_note = 从旧到新排列。± 表示那次运行里各次重复的结果不一致。
history_earlier_runs = ……之前还有 { $count } 次运行

## JUnit

junit_run_finishes = 运行完成
junit_run_unfinished = { $run } 未完成
junit_nothing_got_worse = 没有任何退化
junit_conclusion = { $conclusion }：{ $headline }
junit_change = { $change }（{ $interval } 个百分点；校正 p 值 { $p }）
junit_never_scored = 从未评分

## 页面：横幅、卡片和图表

banner_named_conclusion = { $run }：{ $conclusion }
banner_must_failed = 必须项未通过
banner_unfinished = 未完成
banner_not_all_scored = 部分未评分
banner_some_failed = 部分未通过
banner_all_passed = 全部通过
banner_declined = 有下降
banner_new_failures = 新增未通过项
banner_no_decline = 没有下降

tile_pass_rate = 通过率
tile_of_scored = 按已评分的结果计
tile_passed = 通过
tile_over_outputs = 共 { $count } 条输出
tile_over_cases = 共 { $count } 个用例
tile_failed = 未通过
tile_on_a_must = 其中必须项 { $count } 项
tile_unscored = 未评分
tile_and_skipped = 另有 { $count } 项跳过
tile_change = 变化
tile_interval = { $heading }：{ $interval }
tile_criteria_fell = 下降的标准
tile_some_of_all = { $count } / { $all }
tile_beyond_chance = 降幅超出随机波动
tile_flips = 有变化的结果
tile_worse = { $count } 项变差
tile_better = { $count } 项变好

chart_against_cost = 通过率与每条输出的费用
chart_against_tokens = 通过率与平均输出 token 数
chart_against_latency = 通过率与延迟中位数（秒）
chart_dot = { $run }：通过率 { $rate }，对应 { $value }
chart_of_history = 各次运行的通过率
chart_history_dot = { $run }，{ $date }：{ $rate }
chart_model_changed = 模型变更

forest_by_criterion = 按标准
forest_by_spec = 按规格
forest_by_kind = 按检查类型（未做显著性检验）
forest_group_cut = { $title }：共 { $all } 项，显示前 { $shown } 项
forest_legend = 带颜色的行表示在这个测试集上的变化超出了随机波动。横线是这些用例上变化幅度的 { $percent }% 置信区间。色带是 ±{ $margin } 个百分点的容差。

### 区分两次运行、统计降幅、跟踪每晚的运行，以及提前停止。

## 两次运行

side_baseline = 基线
side_tonight = 今晚
side_with_date = { $role }（#{ $id }，{ $date }）
title_of_dated_comparison = { $new }（{ $new_date }）对比 { $base }（{ $base_date }）
difference_not_set = （无）
difference_in_setting = { $what ->
    [model] 模型从 { $base } 换成了 { $new }。
    [outputs] 输出原先来自 { $base }，现在来自 { $new }。
    [system] 系统提示词从 { $base } 改成了 { $new }。
    [judges] 评审模型从 { $base } 换成了 { $new }。
    [repeats] 重复次数从 { $base } 改成了 { $new }。
   *[other] 配置项 { $what } 从 { $base } 改成了 { $new }。
}

## 降幅及其计数

failed_replies = { $replies } 条回复中有 { $failed } 条未通过，此前是 { $base_replies } 条中有 { $base_failed } 条
drop_with_count = { $change }：{ $count }
drop_with_worst_criterion = { $change }。降幅最大的是 { $spec } 的{ $criterion }：{ $count }
drop_over_nights = { $nights ->
    [1] 之前的告警仍未解除。今晚，{ $change }。
   *[other] 自 { $since } 以来的 { $nights } 晚里，{ $change }。
}

## 连续几晚

section_lasting_drops = 持续多晚的下降
section_changes_tonight = 今晚 { $count } 个用例上的变化
column_nights = 晚数
row_over_nights = { $name }，{ $nights } 晚
row_tonight_alone = 仅今晚
forest_tonight_by_criterion = 今晚，按标准
tile_change_tonight = 今晚的变化
headline_suspected = { $change }。目前的证据还不足以告警。
remark_cannot_alarm = 测试集太小，即使所有回复都未通过，也无法在当晚告警。
remark_size_needed = 要确保某条标准完全失效时当晚就告警，请用约 { $cases } 个用例检验它，或者让基线和每晚的运行都使用 --repeats { $repeats }。
remark_series_quiet = 这是自 { $pinned } 以来的第 { $night } 晚。到第 { $next } 晚会合并各晚的数据，以发现更小的下降。
remark_series_alarmed = 这是自 { $pinned } 以来的第 { $night } 晚。在通过率恢复或设定新基线之前，告警不会解除。
remark_series_mended = 之前的下降已经恢复。

## 提前停止

regression_is_certain = 已可确定出现退化
remark_stopped_early = 由于已可确定出现退化，运行提前停止，只完成了 { $planned } 条输出中的 { $outputs } 条。完整运行的降幅可能更小。

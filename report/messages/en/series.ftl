### Telling two runs apart, counting a drop, watching a series of nights, and stopping early.

## The two runs

side_baseline = baseline
side_tonight = tonight
side_with_date = { $role } (#{ $id }, { $date })
title_of_dated_comparison = { $new } ({ $new_date }) against { $base } ({ $base_date })
difference_not_set = none
difference_in_setting = { $what ->
    [model] The model changed from { $base } to { $new }.
    [outputs] The source of the outputs changed from { $base } to { $new }.
    [system] The system prompt changed from { $base } to { $new }.
    [judges] The judge changed from { $base } to { $new }.
    [repeats] The number of repeats changed from { $base } to { $new }.
   *[other] The setting { $what } changed from { $base } to { $new }.
}

## A drop and its count

failed_replies = { $replies ->
    [one] { $failed } of 1 reply, compared with { $base_failed } of { $base_replies } before
   *[other] { $failed } of { $replies } replies, compared with { $base_failed } of { $base_replies } before
}
drop_with_count = { $change }: it failed in { $count }
drop_with_worst_criterion = { $change }. { $criterion } in { $spec } fell most: it failed in { $count }
drop_over_nights = { $nights ->
    [one] An earlier alarm still stands, and tonight { $change }.
   *[other] Over the { $nights } nights since { $since }, { $change }.
}

## A series of nights

section_lasting_drops = Drops over several nights
section_changes_tonight = { $count ->
    [one] Tonight's changes over 1 case
   *[other] Tonight's changes over { $count } cases
}
column_nights = Nights
row_over_nights = { $nights ->
    [one] { $name }, 1 night
   *[other] { $name }, { $nights } nights
}
row_tonight_alone = Tonight alone
forest_tonight_by_criterion = Tonight, by criterion
tile_change_tonight = Change tonight
headline_suspected = { $change }. This is not yet certain enough for an alarm.
remark_cannot_alarm = This suite is too small to raise an alarm in one night, even if every reply fails.
remark_size_needed = To be sure of an alarm on the night that a criterion stops passing, test it on about { $cases } cases, or use --repeats { $repeats } for both the baseline and the nightly run.
remark_series_quiet = This is night { $night } since { $pinned }. On night { $next }, the nights will be pooled to detect smaller drops.
remark_series_alarmed = This is night { $night } since { $pinned }. The alarm stays until the drop is fixed or a new baseline is pinned.
remark_series_mended = An earlier drop has been fixed.

## Stopping early

regression_is_certain = a regression is certain
remark_stopped_early = The run stopped early, after { $outputs } of { $planned } outputs, since a regression was certain. The whole run may show a smaller drop.

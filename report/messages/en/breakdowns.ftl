### Results by tag, by label and by score; limits on cost and latency; and what a sample holds beside its answer.

hidden_rows = … and { $count } more; --html or --json has them all
hidden_tables = { $count ->
    [one] … and 1 more table; --html or --json has them all
   *[other] … and { $count } more tables; --html or --json has them all
}
help_schema_results = What --json prints for a run or a comparison
name_with_count = { $name } ({ $count })

## Tags

section_tags = By tag
column_tag = Tag
column_cases = Cases
row_tag = Tag: { $tag }
comparison_all_tags = { $count ->
    [one] 1 tag
   *[other] { $count } tags
}
comparison_some_tags = { $shown } of { $count } tags
# `$first` is a whole sentence about a drop, and `$change` a statement about a tag.
headline_with_tag = { $others ->
    [0] { $first } { $change }.
    [one] { $first } { $change }, and 1 more tag fell too.
   *[other] { $first } { $change }, and { $others } more tags fell too.
}
shortfall_tags_title = A tag is below the minimum
shortfall_tags_demand = every tag reaches the floor
shortfall_tags = { $others ->
    [0] The cases tagged { $tag } have a pass rate of { $rate } ({ $passed } of { $scored }), which is below the minimum of { $floor }% by more than chance explains.
   *[other] The cases tagged { $tag } have a pass rate of { $rate } ({ $passed } of { $scored }), which is below the minimum of { $floor }% by more than chance explains. So are those tagged { $names }.
}

## Labels that a criterion compares with

section_confusion = Labels of { $criterion } in { $spec }
section_confusion_in_run = Labels of { $criterion } in { $spec }, as { $run } gave them
column_expected = Expected
column_recall = Recall
column_precision = Precision
column_no_label = No label
column_outputs = Outputs
column_taken_for = Mistaken for
mistaken_for_no_label = no label
output_is_nothing = nothing
confusion_others = The most common outputs that match no label: { $outputs }.
remark_label_fell = { $expected ->
    [one] The label { $label } fell the most: it was given in { $correct } of 1 reply that expects it, compared with { $base_correct } of { $base_expected } before.
   *[other] The label { $label } fell the most: it was given in { $correct } of the { $expected } replies that expect it, compared with { $base_correct } of { $base_expected } before.
}

## Graders' scores

section_scores = Mean scores
column_mean_score = Mean score
column_results = Results
evidence_with_score = { $evidence } (score { $score })

## Limits on cost and latency

help_gates_args_max_cost_rise = The allowed rise in cost per output, such as 0.1 or 10%; exit 1 if it is exceeded by more than chance explains
help_gates_args_max_latency_rise = The allowed rise in latency, such as 0.25 or 25%; exit 1 if it is exceeded by more than chance explains
expected_rise = expected a share such as 0.1, or a percentage such as 10% or 150%
rise_out_of_range = a limit on the rise in cost or latency must be 0 or more
rise_out_of_range_help = 0.1 allows a rise of 10%
rise_needs_base = a limit on the rise in cost or latency needs a base run to compare with
rise_up = { $measure ->
    [cost] The mean cost per output went from { $base } to { $new }, up { $percent }%
   *[latency] The typical time per output went from { $base } to { $new }, up { $percent }%
}
rise_down = { $measure ->
    [cost] The mean cost per output went from { $base } to { $new }, down { $percent }%
   *[latency] The typical time per output went from { $base } to { $new }, down { $percent }%
}
rise_from_nothing = { $measure ->
    [cost] The mean cost per output went from zero to { $new }
   *[latency] The typical time per output went from zero to { $new }
}
# `$change` is one of the three statements above.
rise_exceeds = { $change }, which is over the limit of { $limit }% by more than chance explains.
rise_unsure = { $cases ->
    [one] { $change }. That is over the limit of { $limit }%, but with only 1 case it could be chance.
   *[other] { $change }. That is over the limit of { $limit }%, but with { $cases } cases it could be chance.
}
rise_within = { $change }, which is within the limit of { $limit }%.
rise_unrecorded = { $measure ->
    [cost] The limit on cost could not be checked: no cost is recorded for { $base } of the base's outputs and { $new } of the new run's. Set the model's price to record costs.
   *[latency] The limit on latency could not be checked: no time is recorded for { $base } of the base's outputs and { $new } of the new run's. In saved outputs, record it as `seconds`.
}
rise_demand = { $measure ->
    [cost] the cost rises by at most { $limit }%
   *[latency] the latency rises by at most { $limit }%
}

## A conversation

mcp_steps_need_output = `messages`, `tool_calls` and `context` can be used with `output`, but not with `path`
transcript_system = System
transcript_user = User
transcript_assistant = Assistant
transcript_tool = Tool
transcript_call = Call to { $tool }
transcript_result = Result of { $tool }
transcript_passage = Context { $number }
outline_turns = { $count } turns
outline_passages = { $count ->
    [0] retrieved nothing
    [one] retrieved 1 passage
   *[other] retrieved { $count } passages
}
outline_call = called { $tool }({ $arguments })
outline_call_with_result = called { $tool }({ $arguments }) → { $result }
outline_more_calls = { $count ->
    [one] and made 1 more call
   *[other] and made { $count } more calls
}
column_steps = Steps

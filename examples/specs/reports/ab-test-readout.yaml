id: ab-test-readout
goal: Summarise a checkout A/B test and recommend whether to ship the variant
inputs:
  - results: Visitors, orders and revenue for each arm, by day
outputs: [A one-page readout]
constraints:
  - Do not call a difference significant without its interval
  - Do not drop days from the analysis
  - Do not report metrics that were not planned in advance
acceptance:
  - At most 350 words
  - Contains "confidence interval"
  - The readout has a table with the columns Metric, Control and Variant
  - The recommendation follows from the reported interval

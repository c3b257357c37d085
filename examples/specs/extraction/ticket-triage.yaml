id: ticket-triage
goal: Classify an incoming bug report by component and urgency for the triage queue
inputs:
  - report: The report's title and body
outputs: [One JSON object]
constraints:
  - Do not invent a component
  - Do not raise the urgency because the reporter is angry
  - Do not copy personal data into the summary
acceptance:
  - The output is valid JSON
  - The JSON has the fields component, urgency and summary
  - The urgency field is one of "low", "normal" or "high"
  - The summary field has at most 25 words

id: meeting-minutes
goal: Condense a meeting transcript into decisions and action items
inputs:
  - transcript: An automatic transcript with speaker names
outputs: [Minutes in Markdown]
constraints:
  - Do not record a proposal as a decision
  - Do not assign an action to someone who did not accept it
  - Do not include small talk
acceptance:
  - The minutes have the sections Decisions and Actions
  - The minutes have a table with the columns Action, Owner and Due
  - Every value in the Due column is a date
  - At most 300 words
  - Every decision in the minutes was made in the transcript
risks: [The transcript confuses speakers who talk at once]

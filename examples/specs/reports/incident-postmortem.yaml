id: incident-postmortem
goal: Write a blameless postmortem of a production outage from the on-call log
inputs:
  - log: The incident channel's messages, with times in UTC
outputs: [A Markdown postmortem]
constraints:
  - Do not blame a person or a team
  - Do not add events that the log lacks
  - Never include access tokens or internal host names
acceptance:
  - The sections Impact, Timeline, Root cause and Actions appear in that order
  - The Timeline section has at least 5 bullet points
  - The report has a table with the columns Action, Owner and Due
  - No cell in the Owner column is empty
  - Does not contain "human error"
  - The root cause explains why monitoring did not catch the fault earlier

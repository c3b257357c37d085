goal: Improve performance
draft: true
acceptance:
  - The report is high quality
  - At least 500 words
  - At most 300 words
  - At most 300 words
  - {id: same, text: Mentions "TBD" for TBD}
  - {id: same, text: 'Contains "{{city}}"', origin: model}

id: supplier-review
goal: Compare our largest suppliers in one region on delivery and price for 2026
inputs:
  - period: 2026-01-01 to 2026-12-31
  - deliveries: The purchasing system's export, one row a delivery
outputs: [A Markdown report for the head of purchasing]
constraints:
  - Do not recommend ending a contract
  - Do not estimate a figure that the export lacks
  - Never name individual employees
acceptance:
  - The report has the sections Summary, Delivery and Risks
  - The report has a table with the columns Supplier, On-time rate and Source
  - id: sources
    text: No cell in the Source column is empty
  - The Summary section has at most 80 words
  - {text: 'Contains "{{region}}"', must: true}
  - id: causes
    text: The report names at least two causes of delay
risks: [Two suppliers merged in May and appear under both names]
tasks:
  - {id: collect, name: Collect deliveries, status: done}
  - {id: rates, name: Work out each supplier's on-time rate, status: in_progress}
  - {id: write, name: Write the report}
cases:
  - {id: emea, vars: {region: EMEA}}
  - {id: apac, vars: {region: APAC}}

id: churn-analysis
goal: Explain why subscribers cancelled last quarter and rank the causes by lost revenue
inputs:
  - cancellations: Exit survey answers joined with billing records
outputs: [A two-page memo for the product team]
constraints:
  - Do not quote a customer by name or e-mail address
  - Do not present a correlation as a cause
  - Never leave out the customers who skipped the survey
acceptance:
  - The memo has the sections Findings, Method and Next steps
  - The memo has a table with the columns Cause, Customers and Lost revenue
  - The table has at least 4 rows
  - Between 400 and 900 words
  - Each recommendation refers to a cause in the table
risks: [Only a third of those who cancel answer the survey]

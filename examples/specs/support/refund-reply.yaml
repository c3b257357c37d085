id: refund-reply
goal: Answer a customer who asks for a refund, within the returns policy
inputs:
  - policy: Unused goods can be returned within 30 days; refunds take five working days after the parcel arrives
outputs: [A plain-text e-mail]
constraints:
  - Do not promise a refund before the parcel has been inspected
  - Do not ask for card details
  - Never blame the customer
acceptance:
  - At most 90 words
  - Starts with "Hi {{name}}"
  - Contains "{{order}}"
  - Does not contain "guarantee"
  - Ends with "The support team"
  - The reply tells the customer what to do next
cases: refund-requests.csv

id: delay
goal: Tell a customer that an order is late
acceptance:
  - Contains "{{order}}"
  - At most 12 words
prompt: Order {{order}} is late.
cases: orders.csv

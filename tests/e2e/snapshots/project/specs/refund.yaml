id: refund
goal: Answer a customer who asks for a refund
inputs:
  - order: The number of the late order
outputs: [A short reply]
constraints: ['Does not contain "lawyer"']
acceptance:
  - At most 12 words
  - Contains "{{order}}"
  - {id: polite, text: The tone is polite}
  - {id: promise, text: 'Does not contain "guarantee"', must: true}
risks: [The order may be lost]
tasks:
  - {id: find, name: Find the order, status: done}
  - {id: write, name: Write the reply}
  - {id: send, name: Send the reply}
prompt: Order {{order}} is late.
cases:
  - {id: kettle, vars: {order: A-1}}
  - {id: lamp, vars: {order: A-2}}

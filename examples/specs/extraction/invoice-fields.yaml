id: invoice-fields
goal: Extract the vendor, date, total and currency from the text of an invoice
outputs: [One JSON object]
constraints:
  - Do not convert between currencies
  - Do not guess a field that the invoice lacks
  - Do not add any text around the JSON
acceptance:
  - {text: The output is valid JSON, must: true}
  - The JSON has the fields vendor, date, total and currency
  - Contains "{{total}}"
prompt: |
  Reply with one JSON object with the fields vendor, date (YYYY-MM-DD), total (a number) and currency.

  {{invoice}}
cases:
  - {id: paper, vars: {total: 84.5, invoice: "Birchwood Paper, 3 March 2026. Ten reams of A4. Due: EUR 84.50"}}
  - {id: hosting, vars: {total: 1290, invoice: "Northlight Hosting. Issued 2026-04-01. Annual plan, USD 1,290.00"}}
  - {id: catering, vars: {total: 412.75, invoice: "Fig & Fennel Catering, 18 May 2026. Lunch for 22. Total £412.75"}}
  - {id: courier, vars: {total: 36, invoice: "Swift Parcel, 9 June 2026. Two same-day deliveries, 36 euros in all"}}

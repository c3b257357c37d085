id: prices
goal: List the prices of three teas
acceptance:
  - Has sections Summary and Prices
  - The table has the columns Tea and Price
  - The table is sorted by Price in descending order
  - The Price column adds up to 12
  - Every row must have a Price
  - The Summary section lists at least two bullets
  - No bullet is longer than 5 words
  - Ends with "Enjoy"
  - No emojis

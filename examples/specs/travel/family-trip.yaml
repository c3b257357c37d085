id: family-trip
goal: Plan a three-day city trip for two adults and a six-year-old
inputs:
  - budget: 900 euros, without travel to the city
outputs: [A day-by-day itinerary]
constraints:
  - Do not plan anything after 8 pm
  - Do not assume a car
  - Never state opening hours as certain
acceptance:
  - The itinerary has the sections Day 1, Day 2, Day 3 and Budget
  - Contains "{{city}}"
  - At most 700 words
  - Each day includes a rest in the afternoon
  - Each day has an indoor alternative for rain
cases:
  - {id: lisbon, vars: {city: Lisbon}}
  - {id: copenhagen, vars: {city: Copenhagen}}

id: conference-travel
goal: Draw up flights, hotel and ground transport for a team attending a conference
inputs:
  - travellers: Names, home airports and the days that each must attend
  - policy: The company's travel policy
outputs: [A travel plan with costs]
constraints:
  - Do not choose business class
  - Do not plan a connection shorter than 75 minutes
  - Do not book anything
acceptance:
  - The plan has a table with the columns Traveller, Arrival, Departure and Cost
  - The values in the Traveller column are unique
  - Contains "per diem"
  - Everyone arrives before their first session

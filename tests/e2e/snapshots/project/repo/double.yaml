id: double
goal: Double a number
acceptance: [Two gives four, Five gives ten, It is easy to read]

goal: Add tax
acceptance: [Ten gives twelve]

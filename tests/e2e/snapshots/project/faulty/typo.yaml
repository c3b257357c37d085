goal: Plan a picnic
acceptence: [At most 12 words]

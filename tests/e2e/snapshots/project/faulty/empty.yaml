goal: Plan a picnic for six people

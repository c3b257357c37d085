goal: [Plan a picnic

goal: Plan a picnic
acceptance:
  - Has the tag #launch

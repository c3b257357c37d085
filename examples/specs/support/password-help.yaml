id: password-help
goal: Walk a locked-out user through regaining access to their account
inputs:
  - article: The help centre's page on account recovery
outputs: [A chat message]
constraints:
  - Never ask for the password or a one-time code
  - Do not say whether an address has an account
  - Do not link outside the help centre
acceptance:
  - Between 3 and 6 bullet points
  - Fewer than 120 words
  - No exclamation marks
  - If the user has lost their phone, the reply explains backup codes
cases:
  - {id: forgot, prompt: I forgot my password and the reset e-mail never comes.}
  - {id: lost-phone, prompt: My phone was stolen and I cannot get my sign-in code.}

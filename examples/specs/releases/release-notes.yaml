id: release-notes
goal: Turn the merged pull requests of a release into notes for its users
inputs:
  - changes: The titles and descriptions of the merged pull requests
outputs: [Markdown release notes]
constraints:
  - Do not mention refactoring or other changes that users cannot see
  - Do not describe how to exploit a security fix
  - Do not announce unreleased features
acceptance:
  - The notes have the sections Added, Changed and Fixed
  - Each bullet point has at most 25 words
  - Does not contain "various improvements"
  - Every breaking change comes with its upgrade step

name: specprobe nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read

concurrency: specprobe-nightly

env:
  SPECS: @SPECS@
  MODEL: @MODEL@
  SPECPROBE_JUDGE: @JUDGE@
  REPEATS: @REPEATS@
  # How many runs are kept for the next night.
  KEEP: "30"
  @SOURCE@

jobs:
  nightly:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      @INSTALL@

      @PYTHON@

      - name: Fetch earlier runs
        env:
          GH_TOKEN: ${{ github.token }}
        # Use only this branch's artifacts, never those of a fork.
        run: |
          last=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=specprobe-series&per_page=100" --jq '
            .artifacts | map(select(.expired | not)) | sort_by(.created_at) | map(.workflow_run)
            | map(select(.head_branch == env.GITHUB_REF_NAME and .head_repository_id == .repository_id))
            | last | .id // empty')
          if [ -n "$last" ]; then gh run download "$last" --name specprobe-series; fi

      - name: Run and compare
        env:
          # If your own code reads keys or settings from the environment, add them here.
          @SECRETS@
        run: |
          @SCRIPT@
          exit "$status"

      - name: Save the runs for the next night, even after a failure
        if: always() && hashFiles('series.jsonl') != ''
        uses: actions/upload-artifact@v7
        with:
          name: specprobe-series
          path: series.jsonl
          overwrite: true
          retention-days: 30

      - name: Show the summary
        if: always() && hashFiles('reports/summary.md') != ''
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"

      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: specprobe-reports
          path: reports/
          overwrite: true

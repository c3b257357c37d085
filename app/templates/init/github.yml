name: specprobe nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: specprobe-nightly

env:
  SPECS: @SPECS@
  MODEL: @MODEL@
  SPECPROBE_JUDGE: @JUDGE@
  REPEATS: @REPEATS@
  SOURCE: @SOURCE@

jobs:
  nightly:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      # Change the key to build a newer specprobe.
      - id: binary
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/specprobe
          key: specprobe-@VERSION@-${{ runner.os }}-${{ runner.arch }}
      - name: Install specprobe
        if: steps.binary.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$SOURCE" specprobe
      - if: steps.binary.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/specprobe
          key: ${{ steps.binary.outputs.cache-primary-key }}

      - name: Restore earlier runs
        uses: actions/cache/restore@v4
        with:
          path: .specprobe
          key: specprobe-runs-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: specprobe-runs-

      - name: Run and compare
        env:
          @SECRETS@
        run: |
          @SCRIPT@

      - name: Keep the runs, also on a night that fails
        if: always()
        uses: actions/cache/save@v4
        with:
          path: .specprobe
          key: specprobe-runs-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Show the summary
        if: always() && hashFiles('reports/summary.md') != ''
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: specprobe-reports
          path: reports/

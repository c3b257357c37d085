# series.jsonl contains the earlier runs. If the repository has a baseline.jsonl, that baseline is used instead of theirs.
for file in series.jsonl baseline.jsonl; do
  if [ -f "$file" ]; then specprobe import --pin "$file"; fi
done
status=0
nightly() {
  specprobe run "$SPECS" --model "$MODEL" --repeats "$REPEATS" --label nightly --trust "$@" \
    --html reports/report.html --markdown reports/summary.md --junit reports/junit.xml || status=$?
}
pinned=$(specprobe baseline --json)
if [ -n "$pinned" ]; then
  nightly --against baseline --watch
else
  nightly
  if [ "$status" != 2 ] && specprobe baseline nightly; then
    specprobe export baseline --output reports/baseline.jsonl
    echo "There was no baseline, so nothing was compared, and this run is now the baseline."
    echo "Commit the job's reports/baseline.jsonl as baseline.jsonl to keep it permanently."
  else
    echo "There is no baseline, and this run could not become one, for the reason above. The next night will try again."
  fi
  if [ "$status" = 0 ]; then status=3; fi
fi
# The reports exist only if tonight's run was stored.
if [ -f reports/summary.md ]; then
  specprobe export nightly --output reports/run.jsonl
  specprobe prune --keep "$KEEP"
  specprobe export --output series.jsonl
fi

# A baseline.jsonl in the repository wins over the cached baseline, and outlives the cache.
if [ -f baseline.jsonl ]; then specprobe import --pin baseline.jsonl; fi
specprobe prune --keep 120
nightly() {
  specprobe run "$SPECS" --model "$MODEL" --repeats "$REPEATS" --label nightly --trust "$@" \
    --html reports/report.html --markdown reports/summary.md --junit reports/junit.xml
}
if [ -n "$(specprobe baseline --json)" ]; then
  nightly --against baseline --confirm
else
  nightly
  specprobe baseline nightly
  specprobe export baseline --output reports/baseline.jsonl
  echo "There was no baseline, so nothing was compared, and this run is now the baseline."
  echo "Commit the job's reports/baseline.jsonl as baseline.jsonl to keep it for good."
  exit 3
fi

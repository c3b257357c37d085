# To run this job, add a pipeline schedule, and add the API keys of the models and of your own code as masked
# CI/CD variables.
specprobe-nightly:
  stage: @STAGE@
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  resource_group: specprobe-nightly
  variables:
    SPECS: @SPECS@
    MODEL: @MODEL@
    SPECPROBE_JUDGE: @JUDGE@
    REPEATS: @REPEATS@
    # How many runs are kept for the next night.
    KEEP: "30"
    @SOURCE@
  @INSTALL@
    @PYTHON@
  script:
    - |
      # Earlier runs are kept in the project's package registry.
      series="$CI_API_V4_URL/projects/$CI_PROJECT_ID/packages/generic/specprobe-series/$CI_COMMIT_REF_SLUG/series.jsonl.gz"
      registry() { curl --silent --show-error --retry 3 --header "JOB-TOKEN: $CI_JOB_TOKEN" "$@" "$series"; }
      answer=$(registry --location --output series.jsonl.gz --write-out '%{http_code}')
      case "$answer" in
        200) gunzip series.jsonl.gz ;;
        404) echo "There are no earlier runs." ;;
        *) echo "The package registry answered $answer, so the earlier runs could not be fetched."; exit 3 ;;
      esac
      @SCRIPT@
      if [ -f reports/run.jsonl ]; then
        gzip --force series.jsonl
        registry --fail --upload-file series.jsonl.gz
      fi
      exit "$status"
  artifacts:
    when: always
    paths: [reports/]
    reports:
      junit: reports/junit.xml

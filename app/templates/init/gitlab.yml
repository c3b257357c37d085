# Add a pipeline schedule to run this job, and the models' keys as masked CI/CD variables.
specprobe-nightly:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  resource_group: specprobe-nightly
  variables:
    SPECS: @SPECS@
    MODEL: @MODEL@
    SPECPROBE_JUDGE: @JUDGE@
    REPEATS: @REPEATS@
    SOURCE: @SOURCE@
  cache:
    # Change the key to build a newer specprobe.
    - key: specprobe-@VERSION@
      paths: [.tools/]
      when: always
    - key: specprobe-runs
      paths: [.specprobe/]
      when: always
  before_script:
    - test -x .tools/bin/specprobe || cargo install --locked --root .tools --git "$SOURCE" specprobe
    - export PATH="$PWD/.tools/bin:$PATH"
  script:
    - |
      @SCRIPT@
  artifacts:
    when: always
    paths: [reports/]
    reports:
      junit: reports/junit.xml

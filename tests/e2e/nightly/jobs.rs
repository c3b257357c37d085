//! The jobs from `init`, run as scripts with a fresh checkout for each night.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use specprobe_formats::yaml;
use specprobe_tests::{FakeServer, Response};

use super::*;

const CASES: usize = 30;
/// A special number of failing cases, which means that the server is down.
const DOWN: usize = usize::MAX;

/// Fakes the CI services' clients. The folder `$KEPT` holds what is passed from one night to the next.
const CLIENTS: &str = r#"
gh() {
  if [ "$1" = run ]; then cp "$KEPT/series.jsonl" .; elif [ -f "$KEPT/series.jsonl" ]; then echo 7; fi
}
curl() {
  case "$*" in
    *--upload-file*) cp series.jsonl.gz "$KEPT" ;;
    *) if cp "$KEPT/series.jsonl.gz" . 2>/dev/null; then echo 200; else echo 404; fi ;;
  esac
}
"#;

struct Service {
    name: &'static str,
    server: FakeServer,
    /// How many cases the model fails tonight.
    failing: Arc<AtomicUsize>,
    kept: Project,
    acceptance: Value,
}

impl Service {
    fn both(acceptance: Value) -> [Self; 2] {
        ["github", "gitlab"].map(|name| {
            let failing = Arc::new(AtomicUsize::new(0));
            let tonight = failing.clone();
            let server = FakeServer::start(move |request| match tonight.load(Ordering::SeqCst) {
                DOWN => Response::error(503, "down"),
                failing if request.prompt()[1..].parse::<usize>().unwrap() < failing => Response::text("bravo"),
                _ => Response::text(BOTH),
            });
            Self { name, server, failing, kept: project(), acceptance: acceptance.clone() }
        })
    }

    /// Runs one night, and returns its checkout too.
    fn night(&self, failing: usize, baseline: Option<&str>) -> (Finished, Project) {
        self.failing.store(failing, Ordering::SeqCst);
        let mut checkout = project().served_by(&self.server).env("KEPT", self.kept.root().to_str().unwrap());
        write_suite(&checkout, CASES, self.acceptance.clone());
        checkout.write("specprobe.toml", "[models.main]\nmodel = 'openai:m'\nretries = 0");
        baseline.inspect(|baseline| _ = checkout.write("baseline.jsonl", baseline));
        let init = format!("init --ci {} --model main --install-from x --specs suite.yaml --json", self.name);
        let file = checkout.run(&init).exits(0).json()["written"][0].as_str().unwrap().to_owned();
        let job: Value = yaml::from_str(Path::new(&file), &checkout.read(&file)).unwrap();
        let (variables, scripts) = match job["jobs"]["nightly"]["steps"].as_array() {
            Some(steps) => {
                (&job["env"], steps.iter().filter(|it| it.get("env").is_some()).map(|it| &it["run"]).collect())
            }
            None => (&job["specprobe-nightly"]["variables"], vec![&job["specprobe-nightly"]["script"][0]]),
        };
        for (name, value) in variables.as_object().unwrap() {
            checkout = checkout.env(name, value.as_str().unwrap());
        }
        let script: String = scripts.iter().map(|script| script.as_str().unwrap()).collect();
        let done = checkout.shell(&[], &format!("set -eo pipefail\n{CLIENTS}{script}"));
        // GitHub uploads the artifact in a step of its own.
        if checkout.path("series.jsonl").exists() {
            self.kept.write("series.jsonl", checkout.read("series.jsonl"));
        }
        (done, checkout)
    }
}

#[test]
fn two_weeks_of_nights_add_up() {
    for service in Service::both(json!(CRITERIA)) {
        let (first, checkout) = service.night(0, None);
        first.exits(3).prints("this run is now the baseline");
        let baseline = checkout.read("reports/baseline.jsonl");
        // A small drop begins, one night is lost, the drop is fixed, and a large drop lasts one night.
        let nights = [4, 4, DOWN, 4, 4, 4, 4, 4, 4, 0, 0, 0, 20, 0];
        let mut codes = Vec::new();
        for (number, failing) in nights.into_iter().enumerate() {
            let (done, checkout) = service.night(failing, (number > 3).then_some(&baseline));
            assert!(checkout.read("reports/summary.md").contains("tonight"), "{done:?}");
            assert_eq!(checkout.read("reports/run.jsonl").matches(r#"{"run":"#).count(), 1);
            codes.push(done.code);
        }
        assert_eq!(codes, [0, 0, 3, 0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 0], "{}", service.name);
    }
}

#[test]
fn the_first_night_ends_with_a_baseline_or_says_why_not() {
    for service in Service::both(json!([{"text": CRITERIA[0], "must": true}, "It is funny"])) {
        service.night(DOWN, None).0.exits(3).prints("could not become one").complains("nightly (#1)");
        let (done, checkout) = service.night(1, None);
        done.exits(1).prints("this run is now the baseline");
        assert!(checkout.path("reports/baseline.jsonl").exists());
    }
}

//! Making runs, and keeping them: `run`, `rescore`, `merge`, `runs`, `baseline`, `export`, `import` and `prune`.

use super::transcript::Transcript;

const SETTINGS: &str = "
[models.app]
model = 'exec:cat'

[models.priced]
model = 'openai:good'
price = { input = 1000, output = 2000 }
";

#[test]
fn saved_outputs() {
    Transcript::new()
        .run(
            "specprobe runs
             specprobe run specs --outputs outputs/good.csv --label good
             specprobe run specs --outputs outputs/good.csv --label good --checks-only
             specprobe run specs --outputs outputs/poor.csv --label poor --judge openai:judge
             specprobe run specs --outputs outputs/broken.jsonl --label broken
             specprobe run prices.yaml --outputs outputs/prices.poor.md --label one
             mkdir folder; cp outputs/good.md folder/kettle.md; specprobe run specs/refund.yaml --outputs folder \
                 --label folder
             specprobe runs
             specprobe runs --json
             specprobe report poor
             specprobe report nothing",
        )
        .matches("running-saved-outputs");
}

#[test]
fn json() {
    Transcript::new()
        .run(
            "specprobe run specs --outputs outputs/poor.csv --label poor --judge openai:judge --json
             specprobe run specs/refund.yaml --model openai:cut --label cut --json
             specprobe report cut --json",
        )
        .matches("running-json");
}

#[test]
fn models() {
    Transcript::new()
        .run(
            "specprobe run specs --model openai:good --judge openai:judge --repeats 2 --label good --concurrency 1
             specprobe run specs --model anthropic:patchy --judge anthropic:patchy --label itself
             specprobe run specs/refund.yaml --model openai:rash --checks-only --label rash
             specprobe run specs/refund.yaml --model openai:mixed --checks-only --label mixed
             specprobe run specs/refund.yaml --model exec:cat --checks-only --label program
             specprobe run specs/refund.yaml --model 'exec:echo Broken >&2; exit 7' --label crash
             specprobe run specs/refund.yaml --model openai:cut --label cut
             specprobe run specs/refund.yaml --model openai:filtered --label filtered
             specprobe run specs/refund.yaml --model openai:refusing --label refusing
             specprobe run specs/refund.yaml --model openai:locked --label locked --concurrency 1",
        )
        .matches("running-models");
}

#[test]
fn bad_usage() {
    Transcript::new()
        .run(
            "specprobe run specs
             specprobe run specs --model good --label a
             specprobe run specs --model nobody:good --label a
             specprobe run docs --model openai:good --label a
             specprobe run specs --outputs missing.csv --label a
             specprobe run specs --model openai:good --label a --against baseline
             specprobe run specs --model openai:good --label a --require-equivalent
             specprobe run specs --model openai:good --label a --cost-budget 1
             specprobe run specs --model openai:good --label a --shard 3/2
             specprobe run specs --model openai:good --label a --html specs/refund.yaml",
        )
        .matches("running-bad-usage");
}

#[test]
fn dry_runs() {
    Transcript::new()
        .run(
            "specprobe run specs --model openai:good --judge openai:judge --repeats 2 --label a --dry-run
             specprobe run specs/refund.yaml --model openai:good --label a --dry-run --json
             specprobe run prices.yaml --model exec:cat --label a --dry-run
             specprobe run specs --outputs outputs/good.csv --label a --dry-run",
        )
        .matches("running-dry-runs");
}

#[test]
fn named_models() {
    Transcript::new()
        .write("specprobe.toml", SETTINGS)
        .run(
            "specprobe run specs/refund.yaml --model app --checks-only --label a
             specprobe run specs/refund.yaml --model app --checks-only --label a --trust
             specprobe run specs/refund.yaml --model priced --checks-only --label b
             specprobe run specs/refund.yaml --model priced --checks-only --label c --cost-budget 0.01 \
                 --concurrency 1
             specprobe run specs/refund.yaml --model pricey --label d",
        )
        .matches("running-named-models");
}

#[test]
fn resume() {
    Transcript::new()
        .run(
            "specprobe run suite --model openai:good --label a --token-budget 40 --concurrency 1 --resume
             specprobe runs
             specprobe baseline a
             specprobe run suite --model openai:poor --label a --resume
             specprobe run suite --model openai:good --label a --resume --dry-run
             specprobe run suite --model openai:good --label a --resume
             specprobe run suite --model openai:good --label a --resume
             specprobe run suite --model openai:down --label b --retries 0 --concurrency 1
             specprobe run prices.yaml --model openai:down --label c --retries 0",
        )
        .matches("running-resume");
}

#[test]
fn shards() {
    Transcript::new()
        .run(
            "specprobe run suite --model openai:patchy --label night --shard 1/2
             specprobe merge night
             specprobe run suite --model openai:patchy --label night --shard 2/2
             specprobe runs
             specprobe merge night --min-pass 99%
             specprobe merge 1 1
             specprobe export 1 2 --output shards.jsonl
             specprobe baseline night
             specprobe merge shards.jsonl --against baseline --label again",
        )
        .matches("running-shards");
}

#[test]
fn rescore() {
    Transcript::new()
        .given("specprobe run specs --model openai:good --label first")
        .run(
            "specprobe rescore first
             specprobe rescore first --judge openai:judge --label judged
             sed -i 's/12 words/3 words/; /id: lamp/d' specs/refund.yaml; specprobe rescore first --checks-only \
                 --against first
             sed -i 's/A-1/A-9/' specs/refund.yaml; specprobe rescore first specs/refund.yaml --checks-only \
                 --json
             specprobe rescore first suite
             specprobe rescore nothing",
        )
        .matches("running-rescore");
}

#[test]
fn baselines_and_transfers() {
    Transcript::new()
        .given(
            "specprobe run suite --model openai:good --label good
             specprobe run suite --model openai:poor --label poor",
        )
        .run(
            "specprobe baseline
             specprobe baseline good
             specprobe baseline poor --name worst --json
             specprobe baseline
             specprobe runs
             specprobe export --output all.jsonl
             specprobe export poor --no-text --output bare.jsonl --json
             specprobe import all.jsonl
             specprobe import all.jsonl --library other
             specprobe import bare.jsonl --library third --json
             specprobe rescore poor --library third
             specprobe baseline poor
             specprobe import all.jsonl
             specprobe import all.jsonl --pin
             specprobe import outputs/broken.jsonl
             head -n 3 all.jsonl > short.jsonl; specprobe import short.jsonl
             specprobe export --output none.jsonl --library empty
             specprobe baseline --name worst --clear
             specprobe baseline --name worst --clear
             specprobe prune --keep 0 --dry-run
             specprobe prune --keep 0 --json
             specprobe prune --older-than 30
             specprobe prune",
        )
        .matches("running-baselines-and-transfers");
}

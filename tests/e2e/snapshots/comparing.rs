//! Verdicts: `compare`, the gates of `run`, and `history`.

use super::transcript::Transcript;

#[test]
fn verdicts() {
    Transcript::new()
        .given(
            "specprobe run suite --model openai:good --label good
             specprobe run suite --model openai:poor --label poor
             specprobe run suite --model openai:patchy --label patchy",
        )
        .run(
            "specprobe compare good poor
             specprobe compare poor good
             specprobe compare good patchy
             specprobe compare good patchy --require-equivalent
             specprobe compare good good --margin 0.45
             specprobe compare good poor patchy
             specprobe compare good nothing
             specprobe compare good poor --alpha 0.9",
        )
        .matches("comparing-verdicts");
}

#[test]
fn json() {
    Transcript::new()
        .given(
            "specprobe run specs --model openai:good --judge openai:judge --label good
             specprobe run specs --model openai:patchy --judge openai:judge --label patchy",
        )
        .run(
            "specprobe compare good patchy --json
             specprobe run specs --outputs outputs/poor.csv --checks-only --label again --against good --json",
        )
        .matches("comparing-json");
}

#[test]
fn left_out() {
    Transcript::new()
        .given(
            "specprobe run specs --outputs outputs/good.csv --judge openai:judge --label good
             specprobe run specs --outputs outputs/poor.csv --judge openai:judge --label poor
             specprobe run specs --outputs outputs/good.csv --label unjudged
             specprobe run specs --outputs outputs/good.csv --judge openai:harsh --label other-judge
             specprobe run specs/notice.yaml --model openai:good --judge openai:judge --label half
             specprobe run specs --model openai:good --label stopped --token-budget 1 --concurrency 1
             specprobe run suite --model openai:good --label apart",
        )
        .run(
            "specprobe compare good poor
             specprobe compare good unjudged
             specprobe compare unjudged good
             specprobe compare good unjudged --checks-only
             specprobe compare good other-judge
             specprobe compare good half
             specprobe compare half good
             specprobe compare good stopped
             specprobe compare good apart",
        )
        .matches("comparing-left-out");
}

#[test]
fn gates() {
    Transcript::new()
        .given(
            "specprobe run suite --model openai:good --label good
             specprobe baseline good",
        )
        .run(
            "specprobe run suite --model openai:good --label a --against baseline --min-pass 90%
             specprobe run suite --model openai:patchy --label b --min-pass 99%
             specprobe run suite --model openai:poor --label c --against baseline
             specprobe run suite --model openai:poor --label d --against baseline --confirm
             specprobe run suite --model openai:unlucky --label e --against baseline --confirm
             specprobe run suite --model openai:poor --label f --against baseline --confirm --token-budget 130 \
                 --concurrency 1
             specprobe run suite --model openai:cut --label g --min-pass 50%
             specprobe run prices.yaml --model openai:good --label h --against baseline",
        )
        .matches("comparing-gates");
}

#[test]
fn history() {
    Transcript::new()
        .given(
            "for model in good patchy good poor poor; do specprobe run suite --model openai:$model --label night; \
                 done
             for model in good poor; do specprobe run specs/notice.yaml --model openai:$model --label chinese; \
                 done
             for run in 1 2; do specprobe run suite --model openai:unlucky --repeats 2 --concurrency 1 --label \
                 flaky; done",
        )
        .run(
            "specprobe history night
             specprobe history night --all --last 3
             specprobe history night --last 2 --json
             specprobe history night --criterion nothing
             specprobe history 'day*'
             specprobe history chinese
             specprobe history flaky",
        )
        .matches("comparing-history");
}

//! Reading criteria and probing one output: `lint`, `probes`, `check`, `mutate`, `drift` and `calibrate`.

use super::transcript::Transcript;

#[test]
fn lint() {
    Transcript::new()
        .run(
            "specprobe lint specs
             specprobe lint faulty/vague.yaml
             specprobe lint faulty/vague.zh.yaml
             specprobe lint faulty/empty.yaml --allow W002
             specprobe lint faulty/empty.yaml --json
             specprobe lint prices.yaml --allow few-prohibitions
             specprobe lint faulty/typo.yaml
             specprobe lint --explain E002
             specprobe lint --explain E999",
        )
        .matches("probing-lint");
}

#[test]
fn probes() {
    Transcript::new()
        .run(
            "specprobe probes specs/refund.yaml
             specprobe probes specs/notice.yaml
             specprobe probes prices.yaml
             specprobe probes specs/refund.yaml --yaml --constraints
             specprobe probes specs/refund.yaml --json
             specprobe probes specs/notice.yaml --json
             specprobe probes faulty/empty.yaml",
        )
        .matches("probing-probes");
}

#[test]
fn probes_file() {
    Transcript::new()
        .run(
            "specprobe probes suite/delay.yaml --write
             cat suite/delay.probes.yaml
             specprobe probes suite/delay.yaml --write
             sed -i 's/12 words/15 words/' suite/delay.yaml; specprobe probes suite/delay.yaml
             sed -i 's/max: 12/max: 13/' suite/delay.probes.yaml; specprobe probes suite/delay.yaml --write
             sed -i 's/count:/cuont:/' suite/delay.probes.yaml; specprobe probes suite/delay.yaml",
        )
        .matches("probing-probes-file");
}

#[test]
fn check() {
    Transcript::new()
        .run(
            "specprobe check specs/refund.yaml outputs/good.md --case kettle
             specprobe check specs/refund.yaml outputs/good.md --case kettle --checks-only
             specprobe check specs/refund.yaml outputs/good.md --case kettle --max-unscored 50%
             specprobe check specs/refund.yaml outputs/poor.md --case kettle --constraints --judge openai:judge
             specprobe check specs/refund.yaml outputs/poor.md --case kettle --judge openai:judge --json
             specprobe check specs/notice.yaml outputs/good.zh.md --case 东区 --judge openai:judge
             specprobe check specs/notice.yaml - --case 东区 --json < outputs/poor.zh.md
             specprobe check prices.yaml outputs/prices.md
             specprobe check prices.yaml outputs/prices.poor.md
             specprobe check specs/refund.yaml outputs/good.md
             specprobe check specs/refund.yaml outputs/good.md --case toaster
             specprobe check specs outputs/good.md
             specprobe check prices.yaml missing.md
             specprobe check faulty/empty.yaml outputs/good.md",
        )
        .matches("probing-check");
}

#[test]
fn judges() {
    Transcript::new()
        .write("polite.yaml", "goal: Apologise\nacceptance: [The tone is polite]")
        .run(
            "specprobe check polite.yaml outputs/good.md --checks-only
             specprobe check polite.yaml outputs/good.md --judge openai:lying
             specprobe check polite.yaml outputs/good.md --judge openai:unsure
             specprobe check polite.yaml outputs/good.md --judge openai:rambling
             specprobe check polite.yaml outputs/good.md --judge openai:down
             specprobe check polite.yaml outputs/good.md --judge openai:locked
             specprobe check polite.yaml outputs/good.md --judge openai:judge --judge anthropic:harsh",
        )
        .matches("probing-judges");
}

#[test]
fn mutate() {
    Transcript::new()
        .run(
            "specprobe mutate prices.yaml outputs/prices.md
             specprobe mutate specs/refund.yaml outputs/good.md --case kettle --min-caught 100%
             specprobe mutate specs/notice.yaml outputs/good.zh.md --case 东区
             specprobe mutate specs/refund.yaml outputs/good.md --case kettle --json
             specprobe mutate prices.yaml outputs/prices.poor.md",
        )
        .matches("probing-mutate");
}

#[test]
fn drift() {
    Transcript::new()
        .run(
            r#"specprobe drift specs/refund.yaml outputs/chat.json --case kettle
             specprobe drift specs/refund.yaml outputs/chat.json --case kettle --judge openai:judge
             specprobe drift specs/refund.yaml outputs/chat.json --case kettle --checks-only --json
             specprobe drift specs/notice.yaml outputs/chat.zh.json --case 东区
             specprobe drift prices.yaml outputs/good.md
             echo '[{"role": "user", "content": "Hello"}]' > silent.json; specprobe drift prices.yaml silent.json"#,
        )
        .matches("probing-drift");
}

#[test]
fn calibrate() {
    Transcript::new()
        .run(
            "specprobe calibrate outputs/labels.csv --judge openai:judge
             specprobe calibrate outputs/labels.csv --judge openai:judge --json
             specprobe calibrate outputs/labels.csv --judge openai:unsure
             specprobe calibrate outputs/labels.csv
             echo 'The tone is polite,Hello.,maybe' >> outputs/labels.csv; specprobe calibrate outputs/labels.csv \
                 --judge openai:judge",
        )
        .matches("probing-calibrate");
}

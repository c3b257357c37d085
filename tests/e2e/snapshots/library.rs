//! Keeping specs: the library, search, versions and tasks.

use super::transcript::Transcript;

#[test]
fn add_and_list() {
    Transcript::new()
        .run(
            "specprobe list
             specprobe add
             specprobe add docs
             specprobe add specs
             specprobe add specs suite docs --json
             specprobe add --reference docs
             specprobe add
             specprobe list
             specprobe list --json
             specprobe list --reference
             specprobe remove delay
             specprobe remove refund notice --json
             specprobe remove nothing
             specprobe add suite
             specprobe add missing",
        )
        .matches("library-add-and-list");
}

#[test]
fn broken_specs() {
    Transcript::new()
        .run(
            "specprobe add faulty
             specprobe list
             specprobe show faulty/typo.yaml
             specprobe show docs/api.md
             cp specs/refund.yaml specs/twin.yaml; specprobe add specs
             rm specs/notice.yaml; specprobe show notice
             echo 'colour = 1' > specprobe.toml; specprobe list",
        )
        .matches("library-broken-specs");
}

#[test]
fn show() {
    Transcript::new()
        .given(
            "specprobe add specs
             specprobe add --reference docs",
        )
        .run(
            "specprobe show refund
             specprobe show notice
             specprobe show refund --json
             specprobe show notice --json
             specprobe show refund --yaml
             specprobe show notice --yaml
             specprobe show features/refund.feature
             specprobe show api.md
             specprobe show nothing",
        )
        .matches("library-show");
}

#[test]
fn search() {
    Transcript::new()
        .run(
            "specprobe search refund
             specprobe add specs suite
             specprobe search a late order
             specprobe search 停水通知
             specprobe search refund --top 1 --json
             specprobe search --like refund
             specprobe search zeppelin
             specprobe search ' '
             specprobe duplicates
             sed 's/^id: refund/id: twin/' specs/refund.yaml > specs/twin.yaml; specprobe duplicates
             specprobe duplicates --json",
        )
        .matches("library-search");
}

#[test]
fn versions() {
    Transcript::new()
        .given("specprobe add specs")
        .run(
            "specprobe log refund
             specprobe diff refund
             sed -i 's/12 words/15 words/' specs/refund.yaml; specprobe log refund
             specprobe log refund --json
             specprobe diff refund
             specprobe diff refund 1 2 --json
             specprobe diff refund 9
             specprobe restore refund 1
             specprobe restore refund 1
             specprobe restore refund 2 --json
             echo 'goal: [' > specs/refund.yaml; specprobe restore refund 1
             sed -i 's/30字/40字/' specs/notice.yaml; specprobe diff notice
             specprobe log prices.yaml",
        )
        .matches("library-versions");
}

#[test]
fn tasks_and_context() {
    Transcript::new()
        .given("specprobe add specs")
        .run(
            "specprobe task refund write in_progress
             specprobe task refund write blocked
             specprobe task refund write done --reason Late
             specprobe task refund write blocked --reason 'No order' --lesson 'Ask first' --json
             specprobe task refund nothing done
             specprobe task notice t1 已完成
             specprobe context refund --task write
             specprobe context refund --view reviewer --json
             specprobe context refund --budget 110
             specprobe context refund --budget 10
             specprobe context refund --task nothing
             specprobe context notice",
        )
        .matches("library-tasks-and-context");
}

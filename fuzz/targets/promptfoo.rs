//! A promptfoo configuration, an output and a file of tests, separated by `===` lines. The configuration's assertions
//! that need no script and no judge are run on the output. It must convert to a spec with the same criteria.
#![no_main]

use specprobe_formats::file::Encoding;
use specprobe_formats::native;
use specprobe_formats::promptfoo::Suite;
use specprobe_running::plan::Plan;
use specprobe_types::{Sample, Spec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.splitn(3, "\n===\n");
    let [config, output, tests] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let root = &std::env::temp_dir().join(format!("specprobe-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(root).unwrap();
    for name in ["tests.csv", "tests.jsonl", "tests.yaml"].into_iter().filter(|name| config.contains(name)) {
        std::fs::write(root.join(name), tests).unwrap();
    }
    let encoding = Encoding::default();
    let Ok(suite) = Suite::read(&root.join("promptfooconfig.yaml"), config, encoding, root) else { return };
    let Ok(Ok(plan)) = suite.spec(None).map(Plan::derived) else { return };
    for case in plan.cases() {
        case.score(0, &Sample::of_answer(output.to_owned()));
    }
    let ids = |spec: &Spec| spec.criteria().map(|criterion| criterion.id.clone()).collect::<Vec<_>>();
    for spec in suite.converted("suite") {
        let read = native::parse(&root.join("spec.yaml"), &native::to_yaml(&spec), encoding, root);
        // A spec's file may refuse what it cannot tell from a mistake, but must not read it as something else.
        if let [Ok(read)] = &read[..] {
            assert_eq!(ids(read), ids(&spec));
        }
    }
});

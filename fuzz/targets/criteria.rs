//! The first line is a criterion, and the rest an output.
#![no_main]

use std::path::Path;

use specprobe_library::output::Output;
use specprobe_library::record::Verdict;
use specprobe_library::text::Language;
use specprobe_library::{Vars, yaml};
use specprobe_probes::check::Document;
use specprobe_probes::{Probe, grammar};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (sentence, reply) = text.split_once('\n').unwrap_or((text, text));
    let (output, language) = (Output::from(reply.to_owned()), Language::of(sentence));
    let (document, vars) = (Document::new(&output), Vars::from([("name".into(), reply.chars().take(9).collect())]));
    let probes = grammar::derive(sentence, &["name"]);
    assert!(!probes.is_empty());
    assert_eq!(yaml::from_str::<Vec<Probe>>(Path::new(""), &yaml::to_string(&probes)).as_ref(), Ok(&probes));
    for probe in probes.iter().map(|probe| probe.bind(&vars)) {
        assert!(!probe.describe(language).is_empty());
        if let Probe::Check(check) = probe {
            let verdicts = [&check, &check.negated()].map(|check| check.answer(&document, sentence, language).verdict);
            assert!(!matches!(verdicts, [Verdict::Pass | Verdict::Unscored, Verdict::Pass]));
        }
    }
});

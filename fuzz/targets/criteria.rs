//! The first line is a criterion, and the rest an output.
#![no_main]

use std::path::Path;

use specprobe_checks::{Document, Probe};
use specprobe_formats::yaml;
use specprobe_types::{Sample, Vars};
use specprobe_types::record::Verdict;
use specprobe_types::text::Language;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (sentence, reply) = text.split_once('\n').unwrap_or((text, text));
    let (output, language) = (Sample::of_answer(reply).with_prompt(sentence), Language::of(sentence));
    let (document, vars) = (Document::new(&output), Vars::from([("name".into(), reply.chars().take(9).collect::<String>().into())]));
    let probes = specprobe_grammar::derive(sentence);
    assert!(!probes.is_empty());
    assert_eq!(yaml::from_str::<Vec<Probe>>(Path::new(""), &yaml::to_string(&probes)).as_ref(), Ok(&probes));
    for probe in probes.iter().map(|probe| probe.bind(&vars)) {
        assert!(!probe.describe(language).is_empty());
        if let Probe::Check(check) = probe {
            let verdicts = [&check, &check.negated()].map(|check| check.answer(&document, language).verdict);
            assert!(!matches!(verdicts, [Verdict::Pass | Verdict::Unscored, Verdict::Pass]));
        }
    }
});

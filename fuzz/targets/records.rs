//! One text, read as a chat transcript and as a file of exported runs.
#![no_main]

use specprobe_formats::archive::ArchiveReader;
use specprobe_formats::file::Encoding;
use specprobe_formats::transcript;
use specprobe_types::Problem;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let path = std::env::temp_dir().join(format!("specprobe-fuzz-{}.jsonl", std::process::id()));
    std::fs::write(&path, text).unwrap();
    if let Ok(messages) = transcript::read(&path, Encoding::default()) {
        assert!(messages.is_sorted_by_key(|logged| logged.position));
    }
    let Ok(mut archive) = ArchiveReader::open(&path, Encoding::default()) else { return };
    while let Ok(Some(_)) = archive.next_run() {
        let Ok(trials) = archive.trials(|_| Ok::<_, Problem>(None)) else { return };
        assert!(trials.iter().all(|trial| trial.answers.len() == trial.rubric.criteria.len()));
    }
});

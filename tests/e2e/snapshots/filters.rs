//! Removes from a transcript whatever differs between runs and machines.

use std::sync::LazyLock;

use regex::Regex;

/// Patterns and their replacements, applied in order. JSON stays valid under them.
const FILTERS: &[(&str, &str)] = &[
    // Paths and addresses.
    (r#"/[^ \n"'`]*/\.tmp[0-9A-Za-z]{6}"#, "[scratch]"),
    (r"127\.0\.0\.1:[0-9]+", "[server]"),
    // Times. The short form keeps its width, so tables stay aligned.
    (r"[0-9]{4}-[0-9-]{5}T[0-9:.]+Z", "[timestamp]"),
    (r"[0-9]{4}-[0-9-]{5} [0-9]{2}(\\?):[0-9]{2}", "YYYY-MM-DD hh$1:mm"),
    (r"[0-9]{4}-[0-9]{2}-[0-9]{2}(\)|</span>)", "YYYY-MM-DD$1"),
    (r#"(UnixNano":)"[0-9]+""#, r#"$1"[nanoseconds]""#),
    // Durations, and the chart and histograms that are drawn from them.
    (r"(?m)[0-9][0-9.]* s( |<|$)", "[seconds]$1"),
    (r#"(_seconds":)[0-9.e-]+"#, r#"$1"[seconds]""#),
    (r"(?m)(_seconds(_sum)?\{.*\}) .+$", "$1 [seconds]"),
    (r#"(?m)(_bucket\{.*le="[0-9.]+"\}) .+$"#, "$1 [count]"),
    (r"(?s)(latency in seconds</figcaption>).*?</figure>", "$1…</figure>"),
    // Values that depend on the time or on the order of calls.
    (r#"((traceId|[sS]panId)":)"[0-9a-f]+""#, r#"$1"[id]""#),
    (r"reply-[0-9]+", "[reply]"),
    // What a job builds depends on where the binary was built.
    (r"! note: the job builds specprobe at the tag.*\n", ""),
    (r#"(REVISION: )".*""#, r#"$1"[revision]""#),
    // An export's size follows its format, which has tests of its own.
    (r#"("bytes":)[0-9]+"#, r#"$1"[bytes]""#),
    // A page's style and code are not read by its users.
    (r"(?s)<style>.*?</style>", "<style>…</style>"),
    (r#"(?s)<script type="module">.*?</script>"#, "<script>…</script>"),
    (r"'sha256-[^']+'", "[hash]"),
    // The last digits of a float depend on the platform's mathematics library.
    (r"([0-9]\.[0-9]{8})[0-9]+", "$1"),
    (r"(?m) +$", ""),
];

pub fn filtered(text: &str) -> String {
    static COMPILED: LazyLock<Vec<(Regex, &str)>> =
        LazyLock::new(|| FILTERS.iter().map(|&(pattern, with)| (Regex::new(pattern).unwrap(), with)).collect());
    let text = text.replace(env!("CARGO_PKG_VERSION"), "[version]");
    let text = COMPILED.iter().fold(text, |text, (pattern, with)| pattern.replace_all(&text, *with).into());
    text.split_inclusive("\n\n").map(unaligned).collect()
}

/// Drops the alignment of a table that holds durations, since they set the width of its columns.
fn unaligned(paragraph: &str) -> String {
    static GAP: LazyLock<Regex> = LazyLock::new(|| Regex::new(" {2,}").unwrap());
    match paragraph.contains("  [seconds]") {
        true => GAP.replace_all(paragraph, "  ").into(),
        false => paragraph.into(),
    }
}

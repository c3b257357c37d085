//! JavaScript's regular expressions, which match UTF-16 code units.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use specprobe_checks::{excerpt, say};
use specprobe_types::text::Language;

use crate::fact::{Fact, Found};
use crate::memo::Memo;

/// The time limit for a match. A search may never finish and cannot be cancelled, so a pattern that exceeds this is not
/// tried again.
const PATIENCE: Duration = Duration::from_secs(5);

struct Pattern {
    regex: Result<regress::Regex, regress::Error>,
    is_too_slow: AtomicBool,
}

pub(crate) fn find(source: &str, output: &str, language: Language) -> Found {
    static PATTERNS: Memo<Pattern> = Memo::new();
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    let pattern = PATTERNS.get(source, || Pattern {
        regex: regress::Regex::from_unicode(units(source).into_iter().map(u32::from), regress::Flags::default()),
        is_too_slow: false.into(),
    });
    if let Err(cause) = &pattern.regex {
        return Err(say!(
            language,
            "JavaScript cannot read the pattern: {cause}",
            "JavaScript 无法解析此正则表达式：{cause}"
        ));
    }
    let (tell, told) = mpsc::channel();
    let (own, text) = (pattern.clone(), units(output));
    let search = move || {
        let found = own.regex.iter().find_map(|regex| regex.find_from_ucs2(&text, 0).next());
        tell.send(found.map(|found| String::from_utf16_lossy(&text[found.range])))
    };
    let is_started = !pattern.is_too_slow.load(Ordering::Relaxed) && std::thread::Builder::new().spawn(search).is_ok();
    match is_started.then(|| told.recv_timeout(PATIENCE)) {
        Some(Ok(Some(found))) => {
            let found = excerpt(&found);
            Ok(Fact {
                holds: true,
                evidence: say!(language, "the pattern matches {found}", "正则表达式匹配到 {found}"),
            })
        }
        Some(Ok(None)) => Ok(Fact {
            holds: false,
            evidence: say!(language, "the pattern matches nothing", "正则表达式没有匹配"),
        }),
        _ => {
            pattern.is_too_slow.store(true, Ordering::Relaxed);
            Err(say!(language, "the pattern takes too long to match", "正则表达式的匹配耗时过长"))
        }
    }
}

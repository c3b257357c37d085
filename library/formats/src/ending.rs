//! Reads the columns of a saved output that record how its call ended.

use serde::{Deserialize, Serialize};
use specprobe_types::reply::Finish;

use crate::native::keys::Key;
use crate::table::Row;

pub(crate) const FINISH: Key = &["finish reason", "stop reason", "done reason", "结束原因", "停止原因"];
const ERROR: Key = &[
    "error",
    "err",
    "error message",
    "error msg",
    "error code",
    "error type",
    "is error",
    "exception",
    "traceback",
    "错误",
    "错误信息",
    "报错",
    "异常",
];
pub(crate) const STATUS: Key = &["status", "status code", "http status", "状态", "状态码"];
const REFUSAL: Key = &["refusal"];
const TRUNCATED: Key = &["truncated"];

/// Values that tools and spreadsheets write when there is nothing to report.
const NOTHING: [&str; 15] =
    ["none", "null", "nil", "nan", "n/a", "na", "-", "false", "no", "0", "ok", "{}", "[]", "无", "否"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ending {
    pub finish: Finish,
    /// Why the call failed.
    pub error: Option<String>,
}

impl Ending {
    pub(crate) fn take_from(row: &mut Row, output: &str) -> Self {
        let finish_reason = row.take_label(FINISH);
        let mut reported = |key: Key| {
            let mut found = Vec::new();
            while row.position(key).is_some() {
                found.extend(row.take_label(key).filter(|text| !NOTHING.contains(&text.to_lowercase().as_str())));
            }
            found.into_iter()
        };
        let (error, status) = (reported(ERROR).next(), reported(STATUS).find(|status| is_failure(status, output)));
        let flagged = reported(REFUSAL).map(|_| "refusal").chain(reported(TRUNCATED).map(|_| "length")).next();
        let finish = flagged.or(finish_reason.as_deref()).and_then(Finish::named).unwrap_or_default();
        Self { finish, error: error.or(status) }
    }
}

fn is_failure(status: &str, output: &str) -> bool {
    match status.to_lowercase().as_str() {
        "error" | "errored" | "timeout" | "timed out" | "incomplete" | "错误" | "超时" => true,
        // If there is an output, this is more likely a reviewer's verdict on it than a failed call.
        "failed" | "failure" | "失败" => output.trim().is_empty(),
        code => code.parse().is_ok_and(|code: u16| (400..600).contains(&code)),
    }
}

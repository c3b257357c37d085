//! Reads test cases from JUnit files, in any of the common dialects.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseStatus {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestCase {
    /// The path of the report that lists this case.
    pub report: String,
    pub class: String,
    pub name: String,
    pub status: CaseStatus,
    /// A short reason why it failed or was skipped.
    pub message: String,
    pub details: String,
}

impl TestCase {
    pub fn title(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}.{}", self.class, self.name) }
    }

    /// Returns whether this case stands for a test file that failed to load. Runners report such a file as one failing
    /// case, which disappears once the file loads.
    pub fn is_load_failure(&self) -> bool {
        let is_file = [".js", ".mjs", ".cjs", ".ts"].iter().any(|extension| self.name.ends_with(extension));
        self.status == CaseStatus::Failed
            && (is_file || self.message == "collection failure" || self.class.ends_with("_FailedTest"))
    }

    /// Returns whether `pattern` names this case or its class. Leading parts may be left out, and `*` matches any text:
    /// `test_sum`, `Totals` and `Totals.test_s*` all name `tests.Totals.test_sum`.
    pub fn is_named(&self, pattern: &str) -> bool {
        let dotted = |text: &str| {
            let text = text.strip_suffix(".py").unwrap_or(text);
            text.replace(".py::", ".").replace("::", ".").replace('/', ".")
        };
        let (pattern, title) = (dotted(pattern.trim()), dotted(&self.title()));
        let without_parameters =
            title.split_once('[').or(title.split_once(" -- @")).map_or(&*title, |(start, _)| start);
        [&title, without_parameters, &dotted(&self.class)].into_iter().any(|name| {
            let starts = std::iter::once(0).chain(name.match_indices('.').map(|(dot, _)| dot + 1));
            starts.into_iter().any(|start| fits(&pattern, &name[start..]))
        })
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

/// Parses a JUnit report. Returns `None` if `xml` is not one or is cut short.
pub fn read(report: &str, xml: &str) -> Option<Vec<TestCase>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut depth, mut in_case) = (Vec::<TestCase>::new(), 0, false);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) => {
                let tag = element.local_name();
                match (tag.as_ref(), cases.last_mut().filter(|_| in_case)) {
                    (tag, _) if depth == 0 && !tag.starts_with("testsuite") => return None,
                    ("testcase", _) => {
                        in_case = true;
                        cases.push(case(report, &element));
                    }
                    (tag @ ("failure" | "error" | "skipped"), Some(case)) => {
                        let span = reader.read_to_end(element.name()).ok()?;
                        if case.status != CaseStatus::Failed {
                            case.status = if tag == "skipped" { CaseStatus::Skipped } else { CaseStatus::Failed };
                            case.message = attribute(&element, "message");
                            case.details = text(xml.get(span.start as usize..span.end as usize).unwrap_or_default());
                        }
                        continue;
                    }
                    _ => {}
                }
                depth += 1;
            }
            Event::End(_) if depth == 1 => return Some(cases),
            Event::End(element) => {
                depth -= 1;
                in_case &= element.local_name().as_ref() != "testcase";
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn case(report: &str, element: &BytesStart) -> TestCase {
    // behave and googletest may give the status only in this attribute.
    let status = match attribute(element, "status").as_str() {
        "failed" | "error" => CaseStatus::Failed,
        "skipped" | "untested" | "notrun" | "disabled" => CaseStatus::Skipped,
        _ => CaseStatus::Passed,
    };
    let (class, name) = (attribute(element, "classname"), attribute(element, "name"));
    TestCase { report: report.into(), class, name, status, message: String::new(), details: String::new() }
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let Ok(Some(found)) = element.try_get_attribute(name) else { return String::new() };
    found.normalized_value(XmlVersion::Implicit1_0).unwrap_or_else(|_| found.value.clone()).trim().into()
}

fn text(content: &str) -> String {
    let content = content.trim();
    match content.strip_prefix("<![CDATA[") {
        Some(verbatim) => verbatim.trim_end_matches("]]>").trim().into(),
        None => escape::unescape(content).unwrap_or(content.into()).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = r#"<?xml version="1.0"?>
        <testsuites><testsuite name="all">
          <testcase classname="tests.test_cart.Totals" name="test_sum[1.5]"><system-out>fine</system-out></testcase>
          <testcase classname="cart" name="含税 &amp; 运费"><failure message="3 != 4">a &lt; b</failure></testcase>
          <testcase classname="cart" name="later"><skipped/></testcase>
          <testcase classname="cart" name="idle" status="untested"/>
          <error message="belongs to no case"/>
        </testsuite></testsuites>"#;

    #[test]
    fn reads_each_case_with_its_status() {
        let cases = read("r.xml", REPORT).unwrap();
        let statuses: Vec<_> = cases.iter().map(|case| case.status).collect();
        assert_eq!(statuses, [CaseStatus::Passed, CaseStatus::Failed, CaseStatus::Skipped, CaseStatus::Skipped]);
        assert_eq!((&*cases[1].name, &*cases[1].message, &*cases[1].details), ("含税 & 运费", "3 != 4", "a < b"));
    }

    #[test]
    fn a_file_cut_off_anywhere_is_no_report() {
        for (end, _) in REPORT.char_indices() {
            assert_eq!(read("r.xml", &REPORT[..end]), None, "cut at {end}");
        }
        assert_eq!(read("pom.xml", "<project><testcase name='x'/></project>"), None);
    }

    #[test]
    fn a_case_is_named_by_whole_parts() {
        let case = &read("r.xml", REPORT).unwrap()[0];
        let names = [
            "test_sum",
            "test_sum[1.5]",
            "Totals",
            "Totals.test_sum",
            "tests/test_cart.py::Totals::test_sum",
            "test_s*",
        ];
        names.iter().for_each(|name| assert!(case.is_named(name), "{name}"));
        ["sum", "test_su", "test_sum[2]", "Other.test_sum", ""]
            .iter()
            .for_each(|name| assert!(!case.is_named(name), "{name}"));
    }
}

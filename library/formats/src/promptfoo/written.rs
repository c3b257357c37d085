//! A configuration's tests as they are written: in place, in files and in scenarios, with `defaultTest` merged in.

use serde_json::{Value, json};
use specprobe_messages::tr;
use specprobe_types::{Problem, text};

use super::files::{Code, Files, is_document};
use super::located::{Data, Located, Place};
use super::row;
use crate::file::{self, TABLE_LIMIT};
use crate::table;

/// The key under which a test says what keeps it from being run.
pub(super) const UNSUPPORTED: &str = "unsupported";
/// The key under which a test has the variables that it does not take from `defaultTest`.
pub(super) const OWN_VARS: &str = "ownVars";
/// The most tests in a configuration, once its scenarios and lists are expanded.
pub(super) const TEST_LIMIT: usize = 100_000;
/// The most variables of one test, which are compared with one another.
const VAR_LIMIT: usize = 1000;
const KEYS: [&str; 9] =
    ["assert", "vars", "options", "metadata", "provider", "providerOutput", "threshold", "description", UNSUPPORTED];

/// Returns every test, each complete in itself.
pub(super) fn tests(config: &Located, files: &mut Files) -> Result<Vec<Located>, Problem> {
    let blank = Located::from_json(json!({}), &config.place);
    let default = match config.get("defaultTest") {
        Some(file) if file.as_str().is_some() => files.inlined(file)?,
        written => written.unwrap_or(&blank).clone(),
    };
    ensure_spelt(config)?;
    ensure_no_stray_assertions(&default, true)?;
    let default = with_vars_read(&default, files)?;
    let mut tests = listed(config.each("tests"), files)?;
    for scenario in scenarios(config, files)? {
        let [settings, own] = ["config", "tests"].map(|key| listed(scenario.each(key), files));
        let (settings, own) = (settings?, Some(own?).filter(|own| !own.is_empty()).unwrap_or(vec![blank.clone()]));
        ensure_few(tests.len() + settings.len() * own.len(), &scenario.place)?;
        tests.extend(settings.iter().flat_map(|setting| own.iter().map(|test| merged(setting, test, true))));
    }
    if tests.is_empty() && config.get("scenarios").or(config.get("redteam")).is_none() {
        tests.push(blank);
    }
    let complete = |test: &Located| {
        if test.get(UNSUPPORTED).is_some() {
            return Ok(test.clone());
        }
        let opts_out = test.get("options").and_then(|options| options.get("disableDefaultAsserts"));
        let test = merged(&default, test, !opts_out.is_some_and(Located::is_true));
        files.allowance.spend(test.size(), &test.place).map(|()| test)
    };
    tests.iter().map(complete).collect()
}

pub(super) fn ensure_few(count: usize, place: &Place) -> Result<(), Problem> {
    match count {
        ..=TEST_LIMIT => Ok(()),
        _ => Err(place
            .problem(tr!(promptfoo_too_many_tests, limit = TEST_LIMIT))
            .help(tr!(promptfoo_too_many_tests_help))),
    }
}

fn scenarios(config: &Located, files: &mut Files) -> Result<Vec<Located>, Problem> {
    let mut scenarios = Vec::new();
    for entry in config.each("scenarios") {
        let Some(pattern) = entry.as_str() else {
            scenarios.push(entry.clone());
            continue;
        };
        for file in files.at_least_one(pattern, &entry.place)? {
            scenarios.extend_from_slice(files.document(&file, &entry.place)?.items());
        }
    }
    Ok(scenarios)
}

/// Lays a test over what it shares with others.
fn merged(shared: &Located, test: &Located, shares_assertions: bool) -> Located {
    let place = &test.place;
    let map = |key: &str| (key.into(), Located::merged([shared, test].into_iter().filter_map(|it| it.get(key)), place));
    let assertions = if shares_assertions { shared.each("assert") } else { &[] }.iter().chain(test.each("assert"));
    let assertions = Located { data: Data::List(assertions.cloned().collect()), place: place.clone() };
    // A description that all tests share tells none from another.
    let description = test.get("description").cloned().unwrap_or_else(|| Located::from_json(Value::Null, place));
    let vars = test.get("vars").cloned().unwrap_or_else(|| Located::from_json(Value::Null, place));
    let own = [("assert".into(), assertions), ("description".into(), description), (OWN_VARS.into(), vars)];
    let joined = Data::Map(["vars", "options", "metadata"].map(map).into_iter().chain(own).collect());
    Located::merged([shared, test, &Located { data: joined, place: place.clone() }], place)
}

fn listed(entries: &[Located], files: &mut Files) -> Result<Vec<Located>, Problem> {
    let mut tests = Vec::new();
    for entry in entries {
        match entry.as_str().or(entry.text("path")) {
            Some(source) if is_out_of_reach(source) => {
                tests.push(unsupported(&format!("tests: {source}"), &entry.place))
            }
            Some(pattern) => {
                for file in files.at_least_one(pattern, &entry.place)? {
                    let found = in_file(&file, &entry.place, files)?;
                    if found.is_empty() {
                        return Err(entry.place.problem(tr!(promptfoo_file_without_tests, file)));
                    }
                    for test in found {
                        tests.push(checked(&test, files)?);
                    }
                }
            }
            // A `$ref` to a list of tests.
            None if entry.is_list() => tests.extend(listed(entry.items(), files)?),
            None => tests.push(checked(entry, files)?),
        }
        ensure_few(tests.len(), &entry.place)?;
    }
    Ok(tests)
}

/// Tells whether tests would have to be downloaded, or made by running code.
fn is_out_of_reach(source: &str) -> bool {
    Code::at(source).is_some() || source.trim_start_matches("file://").contains("://") || source.contains(".xlsx#")
}

/// Makes a test that stands for what cannot be run.
pub(super) fn unsupported(what: &str, place: &Place) -> Located {
    let what = place.obstacle(what).what;
    Located::from_json(json!({"description": what, "vars": {}, UNSUPPORTED: what}), place)
}

fn checked(test: &Located, files: &mut Files) -> Result<Located, Problem> {
    if !test.is_map() || (!test.fields().is_empty() && KEYS.iter().all(|key| test.get(key).is_none())) {
        return Err(test.place.problem(tr!(promptfoo_not_a_test)).help(tr!(promptfoo_not_a_test_help)));
    }
    ensure_no_stray_assertions(test, true)?;
    with_vars_read(test, files)
}

/// Refuses assertions that are misplaced or stand under a misspelt key, where they would check nothing.
fn ensure_no_stray_assertions(holder: &Located, takes_assertions: bool) -> Result<(), Problem> {
    let is_assertion = |item: &Located| item.text("type").is_some_and(row::is_kind);
    let is_stray = |(key, value): &&(String, Located)| match key.as_str() {
        "assert" => !takes_assertions,
        "asserts" | "assertion" | "assertions" => true,
        "value" | "providerOutput" => false,
        _ => value.is_list() && value.items().iter().any(is_assertion),
    };
    let within = ["vars", "options"].into_iter().filter_map(|key| holder.get(key)?.get("assert"));
    match holder.fields().iter().filter(is_stray).map(|(_, value)| value).chain(within.filter(|it| it.is_list())).next()
    {
        Some(stray) => Err(stray.place.problem(tr!(promptfoo_assertions_misplaced))),
        None => holder
            .each("assert")
            .iter()
            .try_for_each(|it| ensure_no_stray_assertions(it, it.text("type").is_none_or(|kind| kind == "assert-set"))),
    }
}

/// Refuses a key such as `default_test`, whose tests or assertions would not be read.
fn ensure_spelt(config: &Located) -> Result<(), Problem> {
    let stem = |key: &str| key.replace(['_', '-'], "").to_lowercase().trim_end_matches('s').to_owned();
    for meant in ["defaultTest", "tests", "scenarios"].into_iter().filter(|key| config.get(key).is_none()) {
        if let Some((key, value)) = config.fields().iter().find(|(key, _)| key != meant && stem(key) == stem(meant)) {
            return Err(value.place.problem(tr!(promptfoo_key_misspelt, key, meant)));
        }
    }
    Ok(())
}

/// `vars` may be the names of files that hold them.
fn with_vars_read(test: &Located, files: &mut Files) -> Result<Located, Problem> {
    let test = test.map_parts(|key, vars| {
        if key != "vars" || vars.is_map() {
            return Ok(vars.clone());
        }
        let mut maps = Vec::new();
        for entry in vars.items().iter().filter(|entry| !entry.to_json().is_null()) {
            let pattern = entry.as_str().ok_or_else(|| entry.place.problem(tr!(spec_vars_is_a_map)))?;
            for file in files.at_least_one(pattern, &entry.place)? {
                let document = files.document(&file, &entry.place)?;
                maps.push(files.inlined(&document)?);
            }
        }
        Ok(Located::merged(&maps, &vars.place))
    })?;
    match test.get("vars").map_or(0, |vars| vars.fields().len()) {
        ..=VAR_LIMIT => Ok(test),
        _ => Err(test.place.problem(tr!(promptfoo_too_many_vars, limit = VAR_LIMIT))),
    }
}

fn in_file(file: &str, place: &Place, files: &mut Files) -> Result<Vec<Located>, Problem> {
    if is_document(file) {
        let document = files.document(file, place)?;
        let document = files.inlined(&document)?;
        return Ok(files.dereferenced(&document)?.items().to_vec());
    }
    let path = files.path(file, place)?;
    let extension = text::extension(&path);
    let place = Place { path: path.as_path().into(), line: 1 };
    let at = |line| Place { line, ..place.clone() };
    if extension == "csv"
        && let Some(rows) = csv_tests(&file::read(&path, files.encoding, TABLE_LIMIT)?)
    {
        return Ok(rows.into_iter().map(|(line, test)| Located::from_json(test, &at(line))).collect());
    }
    let test = |row: Result<table::Row, Problem>| {
        let table::Row { line, cells, .. } = row?;
        if extension == "jsonl" {
            return Ok(Located::from_json(cells.into_iter().collect(), &at(line)));
        }
        let cells: Vec<_> = cells.into_iter().map(|(name, cell)| (name, table::cell_text(cell))).collect();
        Ok(Located::from_json(row::test(cells.iter().map(|(name, cell)| (&**name, &**cell))), &at(line)))
    };
    let mut tests = Vec::new();
    for rows in table::with_columns(&path, files.encoding, &[&["__expected"]])? {
        let rows = rows?;
        ensure_few(tests.len() + rows.len(), &place)?;
        tests.extend(rows.into_iter().map(test));
    }
    tests.into_iter().collect()
}

/// Reads CSV as promptfoo does, with commas, the header first, and each cell as it stands. Returns `None` for a table of
/// any other shape, or with too many rows.
fn csv_tests(text: &str) -> Option<Vec<(u32, Value)>> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let is_odd = |name: &str| name.contains([';', '\t']) || name.trim().is_empty() || name.starts_with("sep=");
    let header = reader.headers().ok().filter(|header| !header.iter().any(is_odd))?.clone();
    let is_blank = |row: &csv::Result<csv::StringRecord>| row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty));
    let rows = reader.records().filter(|row| !is_blank(row)).take(TEST_LIMIT + 1);
    let rows = rows.collect::<Result<Vec<_>, _>>().ok().filter(|rows| rows.len() <= TEST_LIMIT)?;
    let test = |row: &csv::StringRecord| Some((row.position()?.line() as u32, row::test(header.iter().zip(row))));
    rows.iter().map(test).collect()
}

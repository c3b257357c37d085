//! Loads a configuration's prompts, and renders them with a test's variables.

use std::path::Path;

use serde_json::{Map, Value};
use specprobe_messages::tr;
use specprobe_types::{Problem, text};

use super::files::{Code, Files, Runtime};
use super::js;
use super::located::{Located, Obstacle, Place};
use super::nunjucks::Nunjucks;
use super::provider::refers_to;
use crate::file::Encoding;

const FILE_EXTENSIONS: [&str; 8] = ["txt", "md", "j2", "json", "jsonl", "yaml", "yml", "csv"];
const SERVICES: [&str; 4] = ["exec:", "portkey://", "langfuse://", "helicone://"];

#[derive(Clone, Debug)]
pub struct Prompt {
    /// The prompt's label, or else its file. An inline prompt may have neither.
    pub name: Option<String>,
    /// The prompt's 1-based position in the configuration.
    pub(super) number: usize,
    id: Option<String>,
    pub body: Body,
    /// Settings that override the provider's.
    pub config: Map<String, Value>,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Body {
    Template(String),
    /// The path of a function that produces the template.
    Function(String),
    /// A prompt source that specprobe does not support, as written.
    Elsewhere(String),
}

impl Prompt {
    /// Reads every prompt listed under `prompts`. Without that key, the prompt is the variable `prompt`.
    pub(super) fn read_all(config: &Located, files: &mut Files) -> Result<Vec<Self>, Problem> {
        let entry = |raw: &str, label: Option<&str>, at: &Located| Self {
            name: label.map(Into::into),
            number: 0,
            id: at.text("id").map(Into::into),
            body: Body::Template(raw.into()),
            config: at.get("config").map(Located::to_object).unwrap_or_default(),
            place: at.place.clone(),
        };
        let listed = |item: &Located| match item.as_str().or(item.text("raw")).or(item.text("id")) {
            Some(raw) => Ok(entry(raw, item.text("label"), item)),
            None => Err(item.place.problem(tr!(promptfoo_prompt_without_text))),
        };
        let entries = match config.get("prompts") {
            None => vec![entry("{{prompt}}", None, config)],
            Some(map) if map.is_map() => {
                map.fields().iter().map(|(raw, label)| entry(raw, label.as_str(), label)).collect()
            }
            Some(list) => list.items().iter().map(listed).collect::<Result<_, _>>()?,
        };
        let prompts = entries.into_iter().map(|entry| entry.expanded(files)).collect::<Result<Vec<_>, _>>()?.concat();
        if prompts.is_empty() { Err(config.place.problem(tr!(promptfoo_no_prompts))) } else { Ok(prompts) }
    }

    /// Reads the prompts in a file that the user has named.
    pub(super) fn in_file(path: &Path, encoding: Encoding, nunjucks: &Nunjucks) -> Result<Vec<Self>, Problem> {
        let (place, name) =
            (Place { path: path.into(), line: 1 }, path.file_name().unwrap_or_default().to_string_lossy());
        let body = Body::Template(format!("file://{name}"));
        let prompt = Self { name: Some(text::slashed(path)), number: 0, id: None, body, config: Map::new(), place };
        let prompts = prompt.expanded(&mut Files::new(path, Path::new(""), encoding, nunjucks))?;
        let resolved = |prompt: Self| match prompt.body {
            Body::Function(_) => Self { body: Body::Function(text::slashed(&crate::file::resolved(path))), ..prompt },
            _ => prompt,
        };
        Ok(prompts.into_iter().map(resolved).collect())
    }

    /// Returns the prompts in the files that this entry names, or the entry itself if it names none.
    fn expanded(self, files: &mut Files) -> Result<Vec<Self>, Problem> {
        let Body::Template(raw) = &self.body else { return Ok(vec![self]) };
        if SERVICES.iter().any(|service| raw.starts_with(service)) {
            return Ok(vec![Self { body: Body::Elsewhere(raw.clone()), ..self }]);
        }
        let is_readable = |file: &str| FILE_EXTENSIONS.contains(&text::extension(Path::new(file)).as_str());
        let looks_like_path = !raw.contains(char::is_whitespace) && !Nunjucks::is_template(raw);
        if !(raw.starts_with("file://") || (looks_like_path && (is_readable(raw) || Code::at(raw).is_some()))) {
            return Ok(vec![self]);
        }
        let (found, mut prompts) = (files.at_least_one(raw, &self.place)?, Vec::new());
        for file in &found {
            let bodies = match Code::at(file) {
                Some(code) if code.language == Runtime::JavaScript || code.function.is_some() => {
                    vec![Body::Function(file.clone())]
                }
                Some(_) => vec![Body::Elsewhere(raw.clone())],
                None if is_readable(file) => {
                    templates(file, &self.place, files)?.into_iter().map(Body::Template).collect()
                }
                None => vec![Body::Elsewhere(raw.clone())],
            };
            let name = match &self.name {
                Some(label) if found.len() == 1 => label.clone(),
                Some(label) => format!("{label}: {file}"),
                None => file.trim_start_matches("./").into(),
            };
            let is_alone = bodies.len() == 1;
            for (body, number) in bodies.into_iter().zip(1..) {
                let name = if is_alone { name.clone() } else { format!("{name}: {number}") };
                prompts.push(Self { name: Some(name), body, ..self.clone() });
            }
        }
        if prompts.is_empty() { Err(self.place.problem(tr!(promptfoo_no_prompts))) } else { Ok(prompts) }
    }

    /// Returns the name that runs use for the prompt.
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("prompt-{}", self.number))
    }

    /// Returns the template, or else the prompt's source as written.
    pub fn written(&self) -> &str {
        let (Body::Template(text) | Body::Function(text) | Body::Elsewhere(text)) = &self.body;
        text
    }

    /// Returns whether a test's or a provider's list of prompts includes this one. `None` includes every prompt.
    pub fn is_among(&self, names: Option<&[String]>) -> bool {
        let own = [self.name.as_deref().or(Some(self.written())), self.id.as_deref()];
        names.is_none_or(|names| names.iter().any(|name| own.iter().flatten().any(|own| refers_to(name, own))))
    }

    pub fn obstacle(&self, cause: &str) -> Obstacle {
        self.place.obstacle(format!("prompt: {cause}"))
    }
}

fn templates(file: &str, place: &Place, files: &mut Files) -> Result<Vec<String>, Problem> {
    let text = files.text(file, place)?;
    let filled = |texts: Vec<String>| texts.into_iter().filter(|text| !text.is_empty()).collect();
    Ok(match text::extension(Path::new(file)).as_str() {
        "txt" => {
            let lines: Vec<_> = text.lines().collect();
            filled(lines.split(|line| js::trim(line) == "---").map(|part| js::trim(&part.join("\n")).into()).collect())
        }
        "jsonl" => filled(text.lines().map(Into::into).collect()),
        "csv" => filled(csv_prompts(&text)),
        // A document that is valid only after rendering is kept as text.
        extension @ ("json" | "yaml" | "yml") => match files.document(file, place) {
            Ok(document) if extension != "json" || js::parse(&text).is_some() => {
                vec![files.inlined(&document)?.to_json().to_string()]
            }
            _ => vec![text.to_string()],
        },
        _ => vec![text.to_string()],
    })
}

/// Returns the cells of the `prompt` column, or else the lines.
fn csv_prompts(text: &str) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
    let column = reader.headers().ok().and_then(|header| header.iter().position(|name| name == "prompt"));
    let cells = |column: usize| reader.records().map(|row| Some(row.ok()?.get(column)?.to_owned())).collect();
    let lines = text.lines().skip(column.is_some().into()).filter(|line| !line.trim().is_empty());
    column.filter(|_| text.contains(',')).and_then(cells).unwrap_or_else(|| lines.map(Into::into).collect())
}

/// Renders a prompt. In a JSON prompt each string is rendered separately, so that no value can break the JSON.
pub(super) fn render(template: &str, vars: &Map<String, Value>, nunjucks: &Nunjucks) -> Result<String, String> {
    if let Some(Ok(rendered)) = js::parse(template).map(|json| nunjucks.render_within(&json, vars)) {
        return Ok(format!("{rendered:#}"));
    }
    let render = |text: &str, vars| if has_open_tag(text) { Ok(text.into()) } else { nunjucks.render(text, vars) };
    let is_nested = |text: &str| Nunjucks::is_template(text) && !names_unknown_variable(text, vars);
    let mut rendered = std::borrow::Cow::Borrowed(vars);
    for (name, value) in vars.iter().filter(|(name, _)| template.contains(name.as_str())) {
        if let Some(text) = value.as_str().filter(|text| is_nested(text)) {
            rendered.to_mut().insert(name.clone(), render(text, vars)?.into());
        }
    }
    render(template, &rendered)
}

/// Returns whether a line ends inside a tag. promptfoo then treats the whole text as literal.
fn has_open_tag(text: &str) -> bool {
    let is_open = |line: &str, (opening, closing): (&str, char)| {
        line.rfind(opening).is_some_and(|start| !line[start + opening.len()..].contains(closing))
    };
    let tags = [("{{", '}'), ("{%", '%'), ("{#", '#')];
    !text.contains("endraw") && text.lines().any(|line| tags.into_iter().any(|tag| is_open(line, tag)))
}

/// Returns whether a text uses an undefined variable. It is then taken to be another tool's template, and is not
/// rendered.
fn names_unknown_variable(text: &str, vars: &Map<String, Value>) -> bool {
    let tags = text.split("{{").skip(1).filter_map(|rest| rest.split_once("}}")).map(|(inside, _)| inside);
    let values = tags.filter_map(|inside| inside.split('|').next()).map(str::trim).filter(|value| !value.contains(' '));
    let words = text.split("{%").skip(1).map(|rest| rest.split_whitespace().take(4).collect::<Vec<_>>());
    let (mut bound, mut tested) = (Vec::new(), Vec::new());
    for words in words {
        match words[..] {
            ["for", item, "in", list] => {
                bound.push(item);
                tested.push(list);
            }
            ["if", value, ..] => tested.push(value),
            _ => {}
        }
    }
    let names = values.filter(|value| !bound.contains(value)).chain(tested);
    let mut roots = names.filter_map(|value| value.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next());
    roots.any(|root| root.starts_with(|c: char| !c.is_ascii_digit()) && root != "env" && !vars.contains_key(root))
}

//! The templates of a request to an HTTP application. A case's values are filled in as data, so they cannot change the
//! request's structure.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::answer_key::{is_answer_key, suggests_answer_key};
use specprobe_types::secrets::{Secrets, masked, masked_query, text_fields};
use specprobe_types::{Message, Placeholder, Template, Variable};

use super::case::{case_as_json, conversation};
use crate::environment::{Environment, SetupError, variable};
use crate::http::{self, HttpRequest, Method};
use crate::{Approval, ModelSettings, Request};

/// The characters to percent-encode in a case's value: all except those that are safe anywhere in a URL.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// Characters that a user may write in a URL but that HTTP does not allow unencoded.
const UNSENDABLE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
/// The prefix of a placeholder that names an environment variable, as in `{{env.API_KEY}}`.
const ENVIRONMENT: &str = "env.";

#[derive(Clone)]
pub(crate) struct Form {
    method: Method,
    /// The scheme, host and port. Placeholders are not allowed here, so requests go only to the host that the user
    /// approved.
    pub origin: String,
    /// The path and the query.
    route: String,
    headers: BTreeMap<String, String>,
    /// The body's template. If it is `None`, the case is sent in the form that a Python function receives.
    body: Option<Value>,
    /// The origin and the path, without a password.
    pub public_address: String,
}

/// The values of the placeholders for one request.
struct Values<'a> {
    request: &'a Request,
    system: Option<&'a str>,
    environment: &'a Environment,
}

impl Form {
    pub fn new(name: &str, settings: &ModelSettings) -> Result<Self, SetupError> {
        let address = with_one_syntax(settings.model.trim());
        let host = address.find("://").map_or(0, |scheme| scheme + 3);
        let (origin, route) =
            address.split_at(address[host..].find(['/', '?', '#']).map_or(address.len(), |end| host + end));
        let bad_address = || {
            let mut name = name.to_owned();
            Secrets::in_template(&address).hide(&mut name);
            SetupError::new(tr!(model_bad_address, name), tr!(application_address_help))
        };
        let public_origin = http::public_address(origin).filter(|_| !origin.contains('{')).ok_or_else(bad_address)?;
        let path = route.split('?').next().unwrap_or_default();

        let headers = settings.headers.iter().map(|(header, value)| (header.to_lowercase(), with_one_syntax(value)));
        let mut headers = BTreeMap::from_iter(headers);
        if let Some(key) = settings.key_env.as_ref().filter(|key| !key.is_empty()) {
            headers.entry("authorization".into()).or_insert(format!("Bearer {{{{{ENVIRONMENT}{key}}}}}"));
        }
        let method = settings.method.unwrap_or_default();
        if method == Method::Get && settings.body.is_some() {
            return Err(SetupError::new(tr!(application_get_with_body, name), tr!(application_get_with_body_help)));
        }
        let (body, public_address) = (settings.body.clone(), format!("{public_origin}{}", path.escape_debug()));
        Ok(Self { method, origin: origin.into(), route: route.into(), headers, body, public_address })
    }

    /// Returns the names of the environment variables that the templates use.
    fn variables(&self) -> BTreeSet<&str> {
        let texts = self.headers.values().chain([&self.route]).map(String::as_str);
        let texts = texts.chain(self.body.iter().flat_map(texts_within));
        let placeholders = texts.flat_map(|text| Template(text).placeholders());
        placeholders.filter_map(|found| found.name.strip_prefix(ENVIRONMENT)).collect()
    }

    /// Returns the environment variables that the templates use, with their values. Fails if one is not set.
    pub fn needed(&self, name: &str, environment: &Environment) -> Result<Environment, SetupError> {
        let needed = |key: &str| match variable(environment, key) {
            Some(value) => Ok((key.into(), value.into())),
            None => Err(SetupError::new(tr!(model_without_key, name), tr!(model_without_key_help, variable = key))),
        };
        self.variables().into_iter().map(needed).collect()
    }

    /// Adds this form's secrets to `others`: the values of the environment variables that it uses, and any tokens
    /// written in its templates.
    pub fn secrets(&self, others: Secrets, environment: &Environment) -> Secrets {
        let lines = self.headers.iter().map(|(header, value)| format!("{header}: {value}"));
        let typed = lines.chain([format!("{}{}", self.origin, self.route)]).map(|line| Secrets::in_template(&line));
        let in_body = Secrets::among(self.body.iter().filter_map(Value::as_object).flat_map(text_fields));
        let written = typed.fold(others.and(&in_body), |all, more| all.and(&more));
        self.variables().into_iter().fold(written, |all, key| all.and_own(variable(environment, key)))
    }

    /// Returns the method, query, headers and body for display. A token is masked only in the field that holds it, so
    /// that it cannot be used to hide other text.
    pub fn fields(&self) -> Map<String, Value> {
        let header = |(header, value): (&String, &String)| {
            let mut shown = value.clone();
            Secrets::in_template(&format!("{header}: {value}")).hide(&mut shown);
            (header.clone(), Value::from(shown))
        };
        let body = self.body.as_ref().map(|body| body.as_object().map_or_else(|| body.clone(), masked));
        let fields = [
            ("method", (self.method != Method::default()).then(|| json!(self.method))),
            ("query", self.route.split_once('?').map(|(_, query)| masked_query(query).into())),
            ("headers", (!self.headers.is_empty()).then(|| self.headers.iter().map(header).collect())),
            ("body", body),
        ];
        fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
    }

    pub fn approval(&self) -> Approval {
        let (variables, fields) = (Vec::from_iter(self.variables()), self.fields());
        Approval::Server {
            address: self.public_address.clone(),
            key_variable: (!variables.is_empty()).then(|| variables.join(", ")),
            fields: (!fields.is_empty()).then(|| Value::from(fields).to_string()),
        }
    }

    /// Returns whether the URL depends on the case.
    pub(super) fn has_address_by_case(&self) -> bool {
        Template(&self.route).placeholders().any(|found| !found.name.starts_with(ENVIRONMENT))
    }

    pub(super) fn fill(
        &self,
        request: &Request,
        system: Option<&str>,
        environment: &Environment,
    ) -> Result<HttpRequest, UiText> {
        let values = Values { request, system, environment };
        let route = values.text(&self.route, |value| utf8_percent_encode(value, RESERVED).to_string())?;
        if dot_segments(&route) > dot_segments(&self.route) {
            return Err(tr!(application_value_is_dots));
        }
        let header = |(header, value): (&String, &String)| match values.text(value, str::to_owned)? {
            value if value.contains(char::is_control) => Err(tr!(application_header_has_line_end, header)),
            value => Ok((header.clone(), value)),
        };
        let body = match &self.body {
            _ if self.method == Method::Get => None,
            Some(body) => Some(values.json(body)?),
            None => Some(case_as_json(request, system)),
        };
        Ok(HttpRequest {
            method: self.method,
            url: format!("{}{}", self.origin, utf8_percent_encode(&route, UNSENDABLE)),
            headers: self.headers.iter().map(header).collect::<Result<_, _>>()?,
            json: body.map(|body| body.to_string()),
        })
    }
}

impl Values<'_> {
    fn get(&self, name: &str) -> Option<Variable> {
        let last_said = || self.request.messages.iter().rfind(|said| matches!(said, Message::User(_)));
        let prompt = || Variable::from(last_said().map_or("", Message::text));
        match (name, &self.request.case) {
            _ if let Some(key) = name.strip_prefix(ENVIRONMENT) => Some(self.environment.get(key)?.as_str().into()),
            ("messages", _) => Some(conversation(self.request, self.system).into()),
            ("prompt", _) => Some(prompt()),
            ("id", Some(case)) => Some(case.id.as_str().into()),
            ("session", Some(case)) if !case.vars.contains_key(name) => Some(case.session.as_str().into()),
            (_, Some(case)) => Variable::look_up(&case.vars, name).map(Cow::into_owned),
            // A request with no case, such as a health check, fills every other placeholder with its prompt.
            (_, None) => Some(prompt()),
        }
    }

    fn text(&self, template: &str, encoded: impl Fn(&str) -> String) -> Result<String, UiText> {
        Template(template).try_fill(|name| Some(encoded(&self.get(name)?))).map_err(undefined)
    }

    /// Fills a JSON template. A string that is a single placeholder becomes that value, which may be a list or an
    /// object.
    fn json(&self, template: &Value) -> Result<Value, UiText> {
        Ok(match template {
            Value::String(text) => match Template(text).leading_placeholder().filter(|only| only.written == text) {
                Some(only) => self.get(only.name).ok_or_else(|| undefined(only))?.into(),
                None => self.text(text, str::to_owned)?.into(),
            },
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect::<Result<_, _>>()?,
            Value::Object(fields) => {
                let field = |(name, field): (&String, &Value)| Ok((name.clone(), self.json(field)?));
                Value::Object(fields.iter().map(field).collect::<Result<_, UiText>>()?)
            }
            other => other.clone(),
        })
    }
}

fn undefined(Placeholder { name, .. }: Placeholder) -> UiText {
    if is_answer_key(name, &[]) || suggests_answer_key(name) {
        tr!(application_names_answer_key, name)
    } else {
        tr!(application_lacks_value, name)
    }
}

/// Counts the `.` and `..` segments in a path. Percent-encoding would not stop a server from resolving them.
fn dot_segments(route: &str) -> usize {
    route.split('?').take(1).flat_map(|path| path.split('/')).filter(|part| [".", ".."].contains(part)).count()
}

/// Rewrites `${NAME}` as `{{env.NAME}}`.
fn with_one_syntax(text: &str) -> String {
    let mut pieces = text.split("${");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| match piece.split_once('}') {
        Some((name, rest)) if !name.starts_with('{') => format!("{done}{{{{{ENVIRONMENT}{name}}}}}{rest}"),
        _ => format!("{done}${{{piece}"),
    })
}

fn texts_within(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts_within).collect(),
        Value::Object(fields) => fields.values().flat_map(texts_within).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

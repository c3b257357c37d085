//! Builds the request to an HTTP provider, whose URL, headers and body are templates.

use serde_json::Value;
use specprobe_formats::promptfoo::provider::Provider;
use specprobe_formats::promptfoo::{Nunjucks, Values, js, percent_encoded};
use specprobe_models::http::{HttpRequest, Method};

/// Returns a URL's scheme, host and port, or `None` if they contain a template. That way a request goes only where the
/// user approved.
pub(super) fn origin(url: &str) -> Option<&str> {
    let host = url.find("://")? + 3;
    let origin = &url[..url[host..].find(['/', '?', '#']).map_or(url.len(), |end| host + end)];
    (!origin.contains('{')).then_some(origin)
}

pub(super) fn method(provider: &Provider) -> Option<Method> {
    serde_json::from_value(provider.text("method").unwrap_or("GET").to_uppercase().into()).ok()
}

/// Builds the request. `vars` includes the prompt. The error says why a template could not be rendered.
pub(super) fn request(
    provider: &Provider,
    url: &str,
    vars: &Values,
    nunjucks: &Nunjucks,
) -> Result<HttpRequest, String> {
    let setting = |name: &str| provider.config.get(name).unwrap_or(&Value::Null);
    let render = |template: &Value| nunjucks.render(&js::text(template), vars);
    let pairs = |name: &str| -> Result<Vec<_>, String> {
        setting(name)
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| Ok((name.clone(), render(value)?)))
            .collect()
    };
    let (mut headers, mut query, auth) = (pairs("headers")?, pairs("queryParams")?, setting("auth"));
    match (auth["type"].as_str(), auth["placement"] == "query") {
        (Some("bearer"), _) => headers.push(("authorization".into(), format!("Bearer {}", render(&auth["token"])?))),
        (Some(_), true) => query.push((render(&auth["keyName"])?, render(&auth["value"])?)),
        (Some(_), false) => headers.push((render(&auth["keyName"])?, render(&auth["value"])?)),
        (None, _) => {}
    }
    headers.iter_mut().for_each(|(name, _)| name.make_ascii_lowercase());

    let method = method(provider).unwrap_or_default();
    let content_type = headers.iter().find(|(name, _)| name == "content-type");
    let is_json = content_type.map(|(_, kind)| kind.contains("application/json"));
    let json = match (setting("body"), is_json) {
        _ if method == Method::Get => None,
        (Value::Null, _) => None,
        (Value::String(template), Some(true)) => Some(json_text(template, vars, nunjucks)?),
        (text @ Value::String(_), _) => {
            headers
                .extend(is_json.is_none().then(|| ("content-type".into(), "application/x-www-form-urlencoded".into())));
            Some(js::trim(&render(text)?).into())
        }
        (body, _) => Some(json_body(body, vars, nunjucks)?.to_string()),
    };

    let sendable = |c: char| {
        if c.is_ascii_graphic() && !"\"<>`{}".contains(c) { c.into() } else { percent_encoded(&c.to_string()) }
    };
    let mut url: String = nunjucks.render(url, vars)?.chars().take_while(|&c| c != '#').map(sendable).collect();
    for (name, value) in query {
        let mark = if url.contains('?') { '&' } else { '?' };
        url += &format!("{mark}{}={}", percent_encoded(&name), percent_encoded(&value));
    }
    Ok(HttpRequest { method, url, headers, json })
}

/// Renders each string of a body separately. One that renders to a JSON list or object is sent as that value.
fn json_body(body: &Value, vars: &Values, nunjucks: &Nunjucks) -> Result<Value, String> {
    js::map_texts(body, &|template| {
        let text = nunjucks.render(template, vars)?;
        Ok(js::parse(&text).filter(|value| value.is_array() || value.is_object()).unwrap_or(text.into()))
    })
}

/// Renders a body that may be valid JSON only after rendering. If a value breaks the JSON, the values are escaped.
fn json_text(template: &str, vars: &Values, nunjucks: &Nunjucks) -> Result<String, String> {
    if let Some(body) = js::parse(template).filter(|body| body.is_array() || body.is_object()) {
        return Ok(json_body(&body, vars, nunjucks)?.to_string());
    }
    let plain = nunjucks.render(template, vars)?;
    let escaped = |(name, value): (&String, &Value)| match (value.is_string(), value.to_string()) {
        (true, quoted) => (name.clone(), quoted[1..quoted.len() - 1].into()),
        (false, _) => (name.clone(), value.clone()),
    };
    let with_escapes = || js::parse(&nunjucks.render(template, &vars.iter().map(escaped).collect()).ok()?);
    Ok(js::parse(&plain).or_else(with_escapes).map_or(plain, |body| body.to_string()))
}

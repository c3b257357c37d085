//! The model of one run of a configuration. It puts each test to the provider that the test has.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use serde_json::{Value, json};
use specprobe_formats::promptfoo::{Nunjucks, Values, js};
use specprobe_messages::tr;
use specprobe_models::process::Fault;
use specprobe_models::python::Site;
use specprobe_models::{CallError, Custom, Failure, Model, Opening, Reply, Request, SetupError};
use specprobe_types::record::Call;
use specprobe_types::{Message, secrets};

use super::route::{Connected, Question, Route};
use crate::assess::transform;
use crate::context;
use crate::details::{Details, as_text};

/// What one test asks of its provider.
#[derive(Default)]
pub(crate) struct Ask {
    pub prompt: String,
    pub vars: Values,
    pub is_computed: bool,
    /// Its description and metadata.
    pub about: Values,
    /// The output that it has instead of the provider's.
    pub output: Option<Value>,
    pub route: usize,
}

pub(crate) struct Subject {
    pub routes: Vec<Route>,
    /// By the id of the case.
    pub asks: HashMap<String, Ask>,
    pub prompt_label: String,
    pub site: Site,
    pub nunjucks: Arc<Nunjucks>,
    pub connections: Arc<Connections>,
}

/// The providers that are connected already. A configuration's runs share them, since code may be slow to load.
#[derive(Default)]
pub(crate) struct Connections(Mutex<HashMap<String, Arc<Connected>>>);

struct Opened {
    subject: Arc<Subject>,
    connected: Vec<Arc<Connected>>,
    name: String,
    identity: String,
}

impl Custom for Subject {
    fn open(self: Arc<Self>, opening: Opening) -> Result<Box<dyn Model>, SetupError> {
        let connect = |route: &Route| {
            let mut known = self.connections.0.lock().unwrap_or_else(PoisonError::into_inner);
            let Route { provider, env, .. } = route;
            Ok(match known.entry(json!([provider.id, provider.config, provider.transform, env]).to_string()) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(place) => place.insert(route.connect(&self.site, &opening)?.into()).clone(),
            })
        };
        let connected = self.routes.iter().map(connect).collect::<Result<_, SetupError>>()?;
        Ok(Box::new(Opened { subject: self, connected, name: opening.name, identity: opening.identity }))
    }
}

impl Model for Opened {
    fn name(&self) -> &str {
        &self.name
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn chat(&self, request: &Request) -> Result<Reply, CallError> {
        let Subject { routes, asks, prompt_label, nunjucks, .. } = &*self.subject;
        // A request that only tries whether the provider is up comes of no test.
        let trivial = || Ask { prompt: request.messages.last().map_or("", Message::text).into(), ..Ask::default() };
        let known = request.case.as_ref().and_then(|case| asks.get(&case.id));
        let ask = if let Some(ask) = known { ask } else { &trivial() };
        let (route, connected) = (&routes[ask.route], &self.connected[ask.route]);

        let (requested_model, started) = (self.name.as_str().into(), Timestamp::now());
        let call = Call { provider: "promptfoo".into(), requested_model, started, ..Call::default() };
        let mut context =
            json!({"vars": ask.vars, "prompt": {"raw": ask.prompt, "label": prompt_label}, "test": ask.about});
        context["test"]["vars"] = context["vars"].clone();
        let asked = Question { request, prompt: &ask.prompt, context, nunjucks };
        let (mut reply, mut response) = match &ask.output {
            Some(output) => (Reply::of_text(String::new(), call), json!({"output": output, "cost": 0})),
            None => route.call(connected, &asked, call)?,
        };
        let output = match (&response["error"], &response["output"], &route.provider.transform) {
            (error, ..) if js::is_truthy(error) => Err(connected.scripts.failed(&as_text(error.clone()))),
            (_, Value::Null, _) => Err(Fault::new(Failure::Rejected, tr!(promptfoo_no_output))),
            (_, output, Some(code)) => {
                let context = context::of_transform(json!({"vars": ask.vars, "prompt": {"label": prompt_label}}));
                connected.scripts.value(transform(code), vec![output.clone(), context])
            }
            _ => Ok(response["output"].take()),
        };
        let output = output.map_err(|fault| fault.of(reply.call.clone()))?;

        let call = &mut reply.call;
        call.input_tokens = call.input_tokens.or(response["tokenUsage"]["prompt"].as_u64());
        call.output_tokens = call.output_tokens.or(response["tokenUsage"]["completion"].as_u64());
        call.cost = call.cost.or(response["cost"].as_f64().filter(|&cost| cost >= 0.0));
        let vars = ask.is_computed.then(|| ask.vars.clone());
        let tools = route.provider.config.get("tools").cloned().unwrap_or_default();
        let metadata = response["metadata"].take();
        let mut others = response.as_object_mut().map(std::mem::take).unwrap_or_default();
        others.retain(|key, _| !["output", "error", "metadata", "cost", "tokenUsage"].contains(&key.as_str()));
        let others = serde_json::from_value(secrets::masked(&others)).unwrap_or_default();
        let details = Details { is_data: !output.is_string(), metadata, others, tools, vars };
        Ok(Reply { text: as_text(output), details: details.stored(), ..reply })
    }
}

//! Masking the keys that are typed into a spec, before it is shown or stored.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::secrets::Secrets;
use crate::spec::{Criterion, Original, Spec};

impl Spec {
    /// Returns the spec with a mask in the place of each of its secrets. It is for reading, and must not be run.
    pub fn masked(mut self) -> Self {
        self.source.original = Original::default();
        let secrets = std::mem::take(&mut self.source.secrets);
        if secrets.is_empty() {
            return self;
        }
        // Titles and names may have been cut short in the middle of a secret.
        let hide_name =
            |name: &mut String| if name.ends_with('…') { secrets.hide_parts(name) } else { secrets.hide(name) };
        [&mut self.title, &mut self.goal].into_iter().for_each(hide_name);
        let hide_criterion = |criterion: &mut Criterion| {
            hide_name(&mut criterion.text);
            criterion.check.iter_mut().for_each(|check| secrets.hide_within(&mut check.written));
        };
        self.acceptance.iter_mut().for_each(hide_criterion);
        hide_in(&mut self.risks, &secrets);
        hide_in(&mut self.system, &secrets);
        hide_in(&mut self.prompt, &secrets);
        hide_in(&mut self.messages, &secrets);
        for case in &mut self.cases {
            case.acceptance.iter_mut().for_each(hide_criterion);
            case.vars.values_mut().for_each(|value| hide_in(value, &secrets));
            hide_in(&mut case.prompt, &secrets);
            hide_in(&mut case.dialogue, &secrets);
        }
        self
    }
}

/// Masks every text within a value. A value that holds no secret stays exactly as it is.
fn hide_in<T: Serialize + DeserializeOwned + Default>(value: &mut T, secrets: &Secrets) {
    let plain = json!(value);
    let mut masked = plain.clone();
    secrets.hide_within(&mut masked);
    if masked != plain {
        *value = serde_json::from_value(masked).unwrap_or_default();
    }
}

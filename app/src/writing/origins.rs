//! A draft's items with who put each there, so that an invented requirement stands out.

use serde::{Serialize, Serializer};
use specprobe_formats::native::keys::{self, Key};
use specprobe_types::{Item, Origin, Spec};

#[derive(Debug, Serialize)]
pub struct DraftItem {
    #[serde(serialize_with = "english_spelling")]
    pub field: Key,
    pub text: String,
    #[serde(flatten)]
    pub credit: Credit,
}

/// Who put an item or an edit there.
#[derive(Debug, Serialize)]
pub struct Credit {
    pub origin: OriginKind,
    /// The user's words that the item rests on.
    pub quote: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OriginKind {
    User,
    Template,
    Model,
}

impl Credit {
    pub(super) fn of(origin: &Origin) -> Self {
        match origin {
            Origin::User { quote } => Self { origin: OriginKind::User, quote: Some(quote.clone()) },
            Origin::Template => Self { origin: OriginKind::Template, quote: None },
            Origin::Model => Self { origin: OriginKind::Model, quote: None },
        }
    }
}

/// Lists the items that are marked with an origin, field by field.
pub fn draft_items(spec: &Spec) -> Vec<DraftItem> {
    fn items(field: Key, items: &[Item]) -> Vec<(Key, String, &Option<Origin>)> {
        items.iter().map(|item| (field, item.to_string(), &item.origin)).collect()
    }
    let all = [
        items(keys::INPUTS, &spec.inputs),
        items(keys::OUTPUTS, &spec.outputs),
        items(keys::CONSTRAINTS, &spec.constraints),
        spec.acceptance.iter().map(|criterion| (keys::ACCEPTANCE, criterion.text.clone(), &criterion.origin)).collect(),
        items(keys::RISKS, &spec.risks),
        spec.tasks.iter().map(|task| (keys::TASKS, task.name.clone(), &task.origin)).collect(),
    ];
    let marked = |(field, text, origin): (_, _, &Option<Origin>)| {
        Some(DraftItem { field, text, credit: Credit::of(origin.as_ref()?) })
    };
    all.into_iter().flatten().filter_map(marked).collect()
}

fn english_spelling<S: Serializer>(field: &Key, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(field[0])
}

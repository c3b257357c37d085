//! Tests which sections, columns and fields are present, and in what order.

use super::answer::Context;
use super::document::{Piece, Shape};
use super::finding::{Finding, Found, excerpt};
use super::json::{self, Field};
use super::name::{Likeness, Name};
use super::{Step, Unit, scope};

pub(super) fn has(piece: Piece, place: &Step, context: &Context) -> Finding {
    let (language, name) = (context.language, place.describe(context.language));
    let present = || Finding::new(true, say!(language, "has {name}", "有{name}"));
    if let Step::Column(column) = place.bare()
        && let Ok(column) = column.filled(language)
        && piece
            .tables()
            .iter()
            .any(|(_, table)| column.name.best(table.names.iter().zip(0..), Likeness::Ending).is_some())
    {
        return present();
    }
    let found = match place.select(piece, context) {
        Ok(found) => found,
        Err(lack) => return lack,
    };
    // A deeply nested field counts as neither present nor absent, so it fails even under negation.
    if let (Step::Field(field), Ok(value)) = (place, piece.json(language))
        && let Ok(field) = field.filled(language)
        && !field.text.contains(['.', '['])
        && value.as_object().is_none_or(|object| object.len() > 1)
        && matches!(json::field(value, &field.text, &field.name), Field::Nowhere)
    {
        return Finding::missing(say!(language, "{name} is only found nested deeper", "{name}只出现在更深的层级"));
    }
    present().quoting(if matches!(found[0].shape, Shape::Text) && !matches!(place, Step::File(_)) {
        found[0].label
    } else {
        ""
    })
}

pub(super) fn has_only(piece: Piece, places: &[Step], context: &Context) -> Found {
    let language = context.language;
    let (found, worst): (Vec<_>, _) = match (&places[0], piece.json(language)) {
        (Step::Field(_) | Step::Column(_), Ok(_)) => {
            (Unit::Fields.pieces(piece, language)?.iter().map(|field| field.label).collect(), Likeness::Same)
        }
        (Step::Field(_), Err(lack)) if piece.tables().is_empty() => return Err(lack),
        (Step::Field(_) | Step::Column(_), _) => {
            (Unit::Columns.pieces(piece, language)?.iter().map(|header| header.text).collect(), Likeness::Ending)
        }
        _ => (Unit::Sections.pieces(piece, language)?.iter().map(|section| section.label).collect(), Likeness::Inside),
    };
    let names = places.iter().filter_map(|place| match place {
        Step::Section(name) | Step::Column(name) | Step::Field(name) | Step::Part(name) => Some(name),
        _ => None,
    });
    let allowed = names.map(|name| Ok(name.filled(language)?.name.clone()));
    let allowed = allowed.collect::<Found<Vec<_>>>()?;
    let is_other = |label: &&&str| {
        let found = Name::new(label);
        !allowed.iter().any(|name| name.likeness(&found).is_some_and(|likeness| likeness <= worst))
    };
    match found.iter().find(is_other).map(|other| excerpt(other)) {
        Some(other) => Ok(Finding::new(false, say!(language, "also has {other}", "多出了{other}"))),
        None if found.is_empty() => Err(Finding::missing(say!(language, "has none of them", "一个都没有"))),
        None => Ok(Finding::new(true, say!(language, "has no others", "没有其他项"))),
    }
}

/// Tests that `places` appear in order. With `is_tight`, nothing may come between them.
pub(super) fn in_order(piece: Piece, places: &[Step], is_tight: bool, context: &Context) -> Found {
    let language = context.language;
    let first_of = |place| Ok(scope::select(std::slice::from_ref(place), &[piece], context)?[0]);
    let found = places.iter().map(first_of).collect::<Found<Vec<_>>>()?;
    for (pair, names) in found.windows(2).zip(places.windows(2)) {
        let [first, second] = [0, 1].map(|at| names[at].describe(language));
        if pair[0].position >= pair[1].position {
            return Ok(Finding::new(false, say!(language, "{second} comes before {first}", "{second}在{first}之前")));
        }
        if is_tight && !adjoins(pair[0], &names[0], pair[1]) {
            let evidence =
                say!(language, "something stands between {first} and {second}", "{first}和{second}之间还有其他内容");
            return Ok(Finding::new(false, evidence));
        }
    }
    Ok(Finding::new(true, say!(language, "all there, in that order", "均存在且顺序正确")))
}

fn adjoins(first: Piece, place: &Step, second: Piece) -> bool {
    let source = &first.source.text;
    let end = match (first.shape, place.bare()) {
        (Shape::Cell(..) | Shape::Json(_), _) => return first.position + 1 == second.position,
        (_, Step::Text(text)) if first.label.is_empty() => {
            source.ceil_char_boundary(first.position + text.as_str().len())
        }
        _ => first.slice(first.text).position + first.text.len(),
    };
    !source.get(end..second.position).unwrap_or_default().contains(char::is_alphanumeric)
}

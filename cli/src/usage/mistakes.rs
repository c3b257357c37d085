//! Rewrites clap's argument errors with messages from the catalogue.

use std::error::Error as _;
use std::num::{IntErrorKind, ParseFloatError, ParseIntError};

use clap::builder::Styles;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use specprobe_messages::{UiText, plain, tr};

use super::page;

/// Returns the full text to print, or `None` if the "error" is really a help page.
pub fn explained(error: &clap::Error) -> Option<String> {
    let (styles, gap) = (Styles::default(), tr!(after_label));
    let (red, green) = (styles.get_error(), styles.get_valid());
    let mut text = format!("{red}{}{red:#}{gap}{}", tr!(label_error), plain(&mistake(error)?.to_string()));
    let values = all(error, ContextKind::ValidValue);
    if !values.is_empty() {
        text += &format!("\n  {}", tr!(usage_possible_values, values = values.join(", ")));
    }
    if let Some(tip) = tip(error) {
        text += &format!("\n\n  {green}{}{green:#}{gap}{}", tr!(clap_tip), plain(&tip.to_string()));
    }
    if let Some(ContextValue::StyledStr(usage)) = error.get(ContextKind::Usage) {
        text += &format!("\n\n{}", page::translated(&usage.ansi().to_string()));
    }
    Some(format!("{text}\n\n{}", tr!(clap_try_help)))
}

fn mistake(error: &clap::Error) -> Option<UiText> {
    let one = |kind| all(error, kind).concat();
    let lines = |kind| all(error, kind).iter().map(|name| format!("\n  {name}")).collect::<String>();
    let (name, value) = (one(ContextKind::InvalidArg), one(ContextKind::InvalidValue));
    Some(match error.kind() {
        ErrorKind::InvalidSubcommand => tr!(usage_unknown_command, name = one(ContextKind::InvalidSubcommand)),
        ErrorKind::UnknownArgument => tr!(usage_unknown_argument, name),
        ErrorKind::MissingRequiredArgument => tr!(usage_missing_arguments, names = lines(ContextKind::InvalidArg)),
        ErrorKind::MissingSubcommand => tr!(usage_missing_command),
        ErrorKind::ArgumentConflict => match &all(error, ContextKind::PriorArg)[..] {
            [other] if *other == name => tr!(usage_repeated, name),
            [other] => tr!(usage_conflict, name, other),
            _ => tr!(usage_conflicts, name, others = lines(ContextKind::PriorArg)),
        },
        ErrorKind::TooManyValues => tr!(usage_surplus_value, name, value),
        ErrorKind::InvalidValue if value.is_empty() => tr!(usage_missing_value, name),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => match error.source() {
            Some(source) => tr!(usage_invalid_value_because, name, value, cause = cause(source)),
            None => tr!(usage_invalid_value, name, value),
        },
        ErrorKind::InvalidUtf8 => tr!(usage_not_utf8),
        _ => return None,
    })
}

/// Says why a value was rejected. For a number out of range, clap only provides text such as "0 is not in 1..=64".
fn cause(source: &(dyn std::error::Error + 'static)) -> UiText {
    let said = source.to_string();
    let range = said.split_once(" is not in ").and_then(|(_, range)| range.split_once(".."));
    let range = range.and_then(|(least, most)| Some((least, most.trim_start_matches('=').parse::<u64>().ok()?)));
    match (source.downcast_ref::<ParseIntError>().map(ParseIntError::kind), range) {
        _ if source.is::<UiText>() => UiText::verbatim(source),
        _ if source.is::<ParseFloatError>() => tr!(usage_expected_number),
        (Some(IntErrorKind::PosOverflow), _) => tr!(usage_number_too_large),
        (Some(_), _) => tr!(usage_expected_whole_number),
        (_, Some((least, most))) if most < u64::from(u32::MAX) => tr!(usage_out_of_range, least, most),
        (_, Some((least, _))) if said.starts_with(['0', '-']) => tr!(usage_below_least, least),
        (_, Some(_)) => tr!(usage_number_too_large),
        _ => UiText::verbatim(source),
    }
}

fn tip(error: &clap::Error) -> Option<UiText> {
    let kinds = [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue];
    // clap lists the likeliest last.
    let similar: Vec<_> =
        kinds.into_iter().flat_map(|kind| all(error, kind)).rev().map(|name| format!("'{name}'")).collect();
    if !similar.is_empty() {
        return Some(tr!(usage_similar, names = UiText::names(similar)));
    }
    let name = all(error, ContextKind::InvalidArg).concat();
    let could_be_value = error.get(ContextKind::Suggested)?.to_string().contains(&format!("-- {name}'"));
    could_be_value.then(|| tr!(usage_as_value, name))
}

fn all(error: &clap::Error, kind: ContextKind) -> Vec<String> {
    match error.get(kind) {
        Some(ContextValue::String(one)) => vec![one.clone()],
        Some(ContextValue::Strings(several)) => several.clone(),
        _ => Vec::new(),
    }
}

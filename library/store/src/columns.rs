//! Converts times and JSON to and from columns.

use jiff::Timestamp;
use rusqlite::Row;
use rusqlite::types::Type;
use serde::de::DeserializeOwned;

/// Formats a time with a fixed width, so that times sort correctly as text.
pub(crate) fn stamp(time: Timestamp) -> String {
    format!("{time:.9}")
}

fn damaged(column: usize, error: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
}

pub(crate) fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| damaged(column, error))
}

pub(crate) fn time(row: &Row, column: usize) -> rusqlite::Result<Option<Timestamp>> {
    row.get_ref(column)?
        .as_str_or_null()?
        .map(str::parse)
        .transpose()
        .map_err(|error: jiff::Error| damaged(column, error))
}

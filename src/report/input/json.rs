//! Rows of a JSON array of objects, with the place of each value.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{Fault, Field};

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) struct Objects<'a> {
    text: &'a str,
    objects: Vec<&'a RawValue>,
}

impl<'a> Objects<'a> {
    /// `None` if the text does not start like an array of objects.
    pub(super) fn read(text: &'a str) -> Option<Result<Self, Fault>> {
        text.trim_start()
            .strip_prefix('[')
            .filter(|rest| rest.trim_start().starts_with(['{', ']']))?;
        Some(serde_json::from_str(text).map(|objects| Self { text, objects }).map_err(|error| {
            let cause = error.to_string();
            let cause =
                format!("this is not JSON: {}", cause.split(" at line").next().unwrap_or(""));
            Fault { cause, line: error.line().max(1), column: error.column().max(1) }
        }))
    }

    /// Those of the first object, in its order.
    pub(super) fn keys(&self) -> Vec<String> {
        let first: Option<Object> =
            self.objects.first().and_then(|raw| serde_json::from_str(raw.get()).ok());
        let mut members: Vec<_> = first.unwrap_or_default().into_iter().collect();
        members.sort_by_key(|(_, value)| value.get().as_ptr());
        members.into_iter().map(|(key, _)| key).collect()
    }

    /// `null` is an empty cell.
    pub(super) fn rows(&self) -> impl Iterator<Item = Result<Vec<Field>, Fault>> {
        let keys = self.keys();
        let offset = |raw: &RawValue| raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        let after = |(line, column): (usize, usize), text: &str| match text.rsplit_once('\n') {
            Some((_, last)) => (line + text.matches('\n').count(), last.chars().count() + 1),
            None => (line, column + text.chars().count()),
        };
        let (mut start, mut place) = (0, (1, 1));
        self.objects.iter().map(move |&raw| {
            place = after(place, &self.text[start..offset(raw)]);
            start = offset(raw);
            let fault = |cause| Fault { cause, line: place.0, column: place.1 };
            let object: Object = serde_json::from_str(raw.get())
                .map_err(|_| fault("expected an object for each row".into()))?;
            let field = |key: &String| {
                let value =
                    object.get(key).ok_or_else(|| fault(format!("this row has no `{key}`")))?;
                let (line, column) = after(place, &self.text[start..offset(value)]);
                Ok(match serde_json::from_str::<Option<String>>(value.get()) {
                    Ok(text) => Field { text: text.unwrap_or_default(), line, column: column + 1 },
                    Err(_) => Field { text: value.get().into(), line, column },
                })
            };
            keys.iter().map(field).collect()
        })
    }
}

//! Adds and removes one string in an array of a JSON file.

use anyhow::Result;
use serde_json::json;

use super::Edit;
use crate::setup::json_edit::{Container, EMPTY, settings_in};

pub struct Listed<'a> {
    pub key: &'a str,
    pub item: &'a str,
}

impl Edit for Listed<'_> {
    fn add(&self, file: &[u8], _: &str) -> Result<Vec<u8>> {
        let root = Container::object(settings_in(file, true)?)?;
        let list = match root.within(self.key, '[')? {
            Some(list) if list.values().any(|item| item == self.item) => return Ok(file.into()),
            Some(list) if !list.is_empty() => list.with_last(&json!(self.item).to_string()),
            _ => json!([self.item]).to_string(),
        };
        Ok(root.with(self.key, &list).into())
    }

    fn remove(&self, file: &[u8]) -> Result<Vec<u8>> {
        let root = Container::object(settings_in(file, true)?)?;
        let Some(list) = root.within(self.key, '[')? else { return Ok(file.into()) };
        let Some(index) = list.values().position(|item| item == self.item) else {
            return Ok(file.into());
        };
        Ok(root.with_unless_empty(self.key, &list.without_member(index)).into())
    }

    fn by_hand(&self, _: &[u8], _: &str) -> String {
        format!("add this by hand: \"{}\": {}", self.key, json!([self.item]))
    }

    fn blank(&self) -> &'static [u8] {
        EMPTY.as_bytes()
    }
}

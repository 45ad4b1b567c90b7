//! Adds and removes canary's group among a person's own hooks. Codex trusts a hook by its place in
//! the file, so the group goes last, and stays where it is on an upgrade.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Edit, with_program};
use crate::agents::PROGRAM;
use crate::setup::json_edit::{Container, EMPTY, settings_in};

const HOOKS: &str = "hooks";
/// This takes the place of canary's group where others follow, so that those stay trusted.
const PLACEHOLDER: &str = r#"{"hooks":[]}"#;

pub struct Hooks<'a> {
    pub events: &'a [&'a str],
    pub group: &'a str,
}

impl Hooks<'_> {
    fn group_for(&self, program: &str) -> Value {
        serde_json::from_str(&with_program(self.group, program)).unwrap_or_default()
    }

    /// Returns whether this is exactly the group that setup writes, for any path to the binary.
    fn is_ours(&self, group: &Value) -> bool {
        let ending = first_command(&self.group_for(PROGRAM)).replace(PROGRAM, "");
        let program = first_command(group).strip_suffix(&ending);
        program.is_some_and(|program| self.group_for(program) == *group)
    }

    /// Pairs each event with a list that holds canary's group alone.
    fn all_for(&self, program: &str) -> Vec<(&str, Value)> {
        self.events.iter().map(|&event| (event, json!([self.group_for(program)]))).collect()
    }
}

fn first_command(group: &Value) -> &str {
    group[HOOKS][0]["command"].as_str().unwrap_or_default()
}

impl Edit for Hooks<'_> {
    fn add(&self, file: &[u8], program: &str) -> Result<Vec<u8>> {
        let root = Container::object(settings_in(file, false)?)?;
        let Some(hooks) = root.within(HOOKS, '{')?.filter(|hooks| !hooks.is_empty()) else {
            return Ok(root.with(HOOKS, &root.nested(&self.all_for(program))).into());
        };
        let mut text = hooks.text().to_owned();
        let group = self.group_for(program);
        for event in self.events {
            let hooks = Container::object(&text)?;
            let groups = match hooks.within(event, '[')?.filter(|list| !list.is_empty()) {
                None => json!([group]).to_string(),
                Some(groups) if groups.values().any(|other| other == group) => continue,
                Some(groups) => match groups.values().position(|other| self.is_ours(&other)) {
                    Some(index) => groups.with_value_at(index, &group.to_string()),
                    None => groups.with_last(&group.to_string()),
                },
            };
            text = hooks.with(event, &groups);
        }
        Ok(root.with(HOOKS, &text).into())
    }

    fn remove(&self, file: &[u8]) -> Result<Vec<u8>> {
        let root = Container::object(settings_in(file, true)?)?;
        let Some(before) = root.within(HOOKS, '{')? else { return Ok(file.into()) };
        let mut text = before.text().to_owned();
        for event in self.events {
            let hooks = Container::object(&text)?;
            let Some(groups) = hooks.within(event, '[')? else { continue };
            let Some(index) = groups.values().position(|other| self.is_ours(&other)) else {
                continue;
            };
            text = if index + 1 < groups.values().count() {
                hooks.with(event, &groups.with_value_at(index, PLACEHOLDER))
            } else {
                hooks.with_unless_empty(event, &groups.without_member(index))
            };
        }
        if text == before.text() {
            return Ok(file.into());
        }
        Ok(root.with_unless_empty(HOOKS, &text).into())
    }

    fn by_hand(&self, _: &[u8], program: &str) -> String {
        format!("add this by hand: \"{HOOKS}\": {}", Value::from_iter(self.all_for(program)))
    }

    fn blank(&self) -> &'static [u8] {
        EMPTY.as_bytes()
    }
}

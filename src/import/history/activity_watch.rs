//! An export from ActivityWatch. Only the `not-afk` spans of its AFK buckets are read.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Sink, Source, report_screen_minutes};
use crate::os::{World, files};
use crate::time::parse_rfc3339;

pub struct ActivityWatch;

#[derive(Deserialize)]
struct Export {
    buckets: BTreeMap<String, Bucket>,
}

#[derive(Deserialize)]
struct Bucket {
    #[serde(rename = "type")]
    kind: String,
    events: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    timestamp: String,
    duration: f64,
    data: Data,
}

#[derive(Deserialize)]
struct Data {
    #[serde(default)]
    status: serde_json::Value,
}

impl Source for ActivityWatch {
    fn name(&self) -> &'static str {
        "activitywatch"
    }

    fn files(&self, _: &World) -> Vec<PathBuf> {
        Vec::new()
    }

    fn recognises_document(&self, start: &str) -> bool {
        start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with("\"buckets\""))
    }

    fn read(&self, path: &Path, _: &World, sink: &mut dyn Sink) -> Result<()> {
        let mut file = BufReader::new(files::open(path)?.0);
        let object_start = memchr::memchr(b'{', file.fill_buf()?).unwrap_or(0);
        file.consume(object_start);
        let export: Export = serde_json::from_reader(file)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let buckets = export.buckets.into_values().filter(|bucket| bucket.kind == "afkstatus");
        for span in
            buckets.flat_map(|bucket| bucket.events).filter(|span| span.data.status == "not-afk")
        {
            let start = parse_rfc3339(&span.timestamp).unwrap_or(0);
            report_screen_minutes(start, start.saturating_add(span.duration as i64), sink);
        }
        Ok(())
    }
}

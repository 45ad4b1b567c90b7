//! The tools. Each answers with a part of what `canary why --json` or `canary weeks --json` prints.

use anyhow::Context;
use serde_json::{Map, Value, json};

use super::{Ask, Question};

struct Tool {
    name: &'static str,
    description: &'static str,
    subject: Subject,
    /// The fields that the answer keeps, with spaces between them.
    fields: &'static str,
}

/// What a tool tells of.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Today,
    /// The day that the call names, or else today.
    AnyDay,
    Weeks,
}

const TOOLS: [Tool; 4] = [
    Tool {
        name: "get_state",
        description: "How long and how hard the user has worked lately, going by their activity: a score from 0 to 100, \
            a band (fresh, chirpy, tired, worn or dead), and what the score is made of. It is not a medical measure and \
            does not say how they feel: kss and anchor are only other names for the band.",
        subject: Subject::Today,
        fields: "as_of band kss anchor score weeks this_week nights trend resting idle_seconds valid_until terms today sources pace parts seen \
            rested_off recovery relief held_by_debt damage disabled",
    },
    Tool {
        name: "get_changes",
        description: "When the user's fatigue band changed today, or on an earlier day, and the main reason each time.",
        subject: Subject::AnyDay,
        fields: "date changes damage",
    },
    Tool {
        name: "get_days",
        description: "The user's last ten working days, oldest first, and the present day: when each began and ended, \
            its active time, longest stretch without a break, counts and highest score. peak is the highest before the debt from earlier days, and nights \
            counts the days in a row with a peak above 90.",
        subject: Subject::Today,
        fields: "date day days today nights damage",
    },
    Tool {
        name: "get_weeks",
        description: "The user's last twelve weeks, oldest first: active minutes, days at work and late minutes, with \
            their weekly limit. summary says whether their weeks are growing longer, and gives their days in a row at work, \
            their last time off, and their late and weekend hours.",
        subject: Subject::Weeks,
        fields: "weeks limit_hours usual_week_minutes longest_run last_week_off summary",
    },
];

pub fn list() -> Value {
    let tools: Vec<Value> = TOOLS.iter().map(Tool::describe).collect();
    json!({"tools": tools})
}

/// Runs a tool. The tool's own failure is a result, which the model sees.
///
/// Fails if the call is malformed, which is an error of the protocol.
pub fn call(params: &Value, ask: Ask) -> Result<Value, String> {
    let name = &params["name"];
    let arguments = &params["arguments"];
    let tool = TOOLS
        .iter()
        .find(|tool| name == tool.name)
        .ok_or_else(|| format!("unknown tool {name}"))?;
    if !(arguments.is_object() || arguments.is_null()) {
        return Err("arguments must be an object".into());
    }
    Ok(match tool.run(&arguments["day"], ask) {
        Ok(data) => {
            json!({"content": [{"type": "text", "text": data.to_string()}], "structuredContent": data, "isError": false})
        }
        Err(error) => {
            json!({"content": [{"type": "text", "text": format!("{error:#}")}], "isError": true})
        }
    })
}

impl Tool {
    fn describe(&self) -> Value {
        let properties = if self.subject == Subject::AnyDay {
            json!({"day": {"type": "string", "description": "YYYY-MM-DD or yesterday; today if left out"}})
        } else {
            json!({})
        };
        json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": {"type": "object", "properties": properties},
            "annotations": {"readOnlyHint": true, "openWorldHint": false},
        })
    }

    fn run(&self, day: &Value, ask: Ask) -> anyhow::Result<Value> {
        let question = match self.subject {
            Subject::AnyDay if !day.is_null() => {
                Question::Why(Some(day.as_str().context("day must be a string")?))
            }
            Subject::AnyDay | Subject::Today => Question::Why(None),
            Subject::Weeks => Question::Weeks,
        };
        let mut all = ask(question)?;
        let fields = self.fields.split(' ').map(|field| (field.into(), all[field].take()));
        Ok(fields.collect::<Map<_, _>>().into())
    }
}

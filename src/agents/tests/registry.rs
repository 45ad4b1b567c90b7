//! What must hold of every agent in the list.

use crate::agents::{AGENTS, named};
use crate::hours::AgentName;

#[test]
fn every_agent_has_a_name_that_the_journal_can_hold() {
    for agent in AGENTS {
        assert!(AgentName::new(agent.name()).is_some(), "{}", agent.name());
    }
}

#[test]
fn no_two_agents_share_a_name() {
    for agent in AGENTS {
        assert_eq!(named(agent.name()).unwrap().title(), agent.title());
    }
}

#[test]
fn a_name_may_have_hyphens_and_digits() {
    for name in ["cursor-agent", "q2"] {
        assert_eq!(AgentName::new(name).unwrap().as_str(), name);
    }
}

#[test]
fn a_name_that_would_not_survive_in_a_line_is_refused() {
    for name in ["", "two words", "Pi", "-pi", "2", "thirteen-long"] {
        assert_eq!(AgentName::new(name), None, "{name}");
    }
}

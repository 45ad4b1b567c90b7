//! Every agent session that the person has on this machine, and which of them wait.

mod jump;
mod marks;
mod pairing;
mod recognition;
mod session;
mod state;
mod survey;
mod table;
mod view;
mod watch;

pub use self::marks::FILES;
pub use self::table::table;
pub use self::watch::Watch;

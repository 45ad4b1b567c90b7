mod commands;
mod faults;
mod journal;
mod settings;
mod simulator;
mod stored_format;
mod transcripts;

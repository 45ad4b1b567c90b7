//! X11's MIT-SCREEN-SAVER extension.

use std::ffi::OsStr;
use std::time::Duration;

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::protocol::screensaver;
use x11rb::reexports::x11rb_protocol::parse_display::{ConnectAddress, parse_display};
use x11rb::reexports::x11rb_protocol::xauth::get_auth;
use x11rb::rust_connection::{DefaultStream, RustConnection};

use super::{IdleSource, Offer};
use crate::os::World;

struct X11(RustConnection);

/// Xwayland sees only the input to its own windows, and a display with a host's name is forwarded.
pub fn offer(world: &World) -> Option<Offer> {
    let address = world.filled("DISPLAY")?.to_owned();
    let is_local = address.as_encoded_bytes().starts_with(b":");
    let offer =
        Offer { name: "X11", needs_the_watcher: false, shows_a_desktop: true, address, connect };
    // To knock at a Mac's display would start XQuartz.
    let is_the_desktop = world.filled("WAYLAND_DISPLAY").is_none() && !cfg!(target_os = "macos");
    (is_local && is_the_desktop).then_some(offer)
}

fn connect(name: &OsStr) -> Result<Box<dyn IdleSource>> {
    let display = parse_display(Some(&name.to_string_lossy()))?;
    // Left to itself, the library falls back to TCP.
    let socket = display.connect_instruction().find(|it| matches!(it, ConnectAddress::Socket(_)));
    let (stream, (family, host)) = DefaultStream::connect(&socket.context("it has no socket")?)?;
    let (kind, cookie) =
        get_auth(family, &host, display.display).ok().flatten().unwrap_or_default();
    let connection = RustConnection::connect_to_stream_with_auth_info(stream, 0, kind, cookie)?;
    Ok(Box::new(X11(connection)))
}

impl IdleSource for X11 {
    fn idle(&mut self) -> Result<Duration> {
        let root = self.0.setup().roots[0].root;
        let info = screensaver::query_info(&self.0, root)?.reply()?;
        Ok(Duration::from_millis(info.ms_since_user_input.into()))
    }
}

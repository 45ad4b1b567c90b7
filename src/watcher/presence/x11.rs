//! X11: the idle time from its MIT-SCREEN-SAVER extension, and the class of the active window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::protocol::screensaver;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, Window};
use x11rb::reexports::x11rb_protocol::parse_display::{ConnectAddress, parse_display};
use x11rb::rust_connection::{DefaultStream, RustConnection};

use super::{IdleBackend, InFront, Source};
use crate::os::{World, files};

const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";
/// The family of an entry that is for any host.
const ANY_HOST: [u8; 2] = [0xff; 2];
/// The focus can also be on no window, which is 0, or follow the pointer, which is 1.
const FIRST_WINDOW: Window = 2;
/// A class is read up to this many words of four bytes.
const LONGEST_CLASS: u32 = 64;

pub struct X11(RustConnection);

/// Finds the local display. Xwayland is passed over because it sees only the input to its own
/// windows, and a display with a host's name because it is forwarded.
pub fn find(world: &World) -> Option<IdleBackend> {
    let display = world.non_empty("DISPLAY")?.to_str().filter(|name| name.starts_with(':'))?.into();
    // To knock at a Mac's display would start XQuartz.
    if world.non_empty("WAYLAND_DISPLAY").is_some() || cfg!(target_os = "macos") {
        return None;
    }
    let authority = world
        .non_empty("XAUTHORITY")
        .map_or_else(|| world.home().join(".Xauthority"), PathBuf::from);
    Some(IdleBackend::X11 { display, authority })
}

pub fn connect(name: &str, authority: &Path) -> Result<X11> {
    let display = parse_display(Some(name))?;
    // Left to itself, the library falls back to TCP.
    let socket =
        display.connect_instruction().find(|address| matches!(address, ConnectAddress::Socket(_)));
    let (stream, (_, host)) = DefaultStream::connect(&socket.context("it has no socket")?)
        .with_context(|| format!("no server answers at display {name}"))?;
    let entries = files::read(authority).ok().flatten().unwrap_or_default();
    let (kind, cookie) = match cookie_in(&entries, &host, display.display) {
        Some(cookie) => (COOKIE_KIND.into(), cookie.into()),
        None => Default::default(),
    };
    Ok(X11(RustConnection::connect_to_stream_with_auth_info(stream, 0, kind, cookie)?))
}

/// Finds a display's cookie in an authority file, since the library reads only the file that its
/// own environment names. An entry is a family, and then four fields.
fn cookie_in<'a>(mut entries: &'a [u8], host: &[u8], display: u16) -> Option<&'a [u8]> {
    loop {
        let family = entries.split_off(..2)?;
        let address = next_field(&mut entries)?;
        let number = next_field(&mut entries)?;
        let kind = next_field(&mut entries)?;
        let cookie = next_field(&mut entries)?;
        let is_this_display = number.is_empty() || number == display.to_string().as_bytes();
        if (family == ANY_HOST || address == host) && is_this_display && kind == COOKIE_KIND {
            return Some(cookie);
        }
    }
}

/// Takes a field, which begins with its length.
fn next_field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u16::from_be_bytes(bytes.split_off(..2)?.try_into().ok()?);
    bytes.split_off(..usize::from(length))
}

impl Source for X11 {
    fn idle(&mut self) -> Result<Duration> {
        let root = self.0.setup().roots[0].root;
        let info = screensaver::query_info(&self.0, root)?.reply()?;
        Ok(Duration::from_millis(info.ms_since_user_input.into()))
    }

    /// The focus may be on a part of a program's window, so this climbs to one that has a class.
    fn front(&mut self) -> Result<InFront> {
        let mut window = self.active_window()?;
        while window >= FIRST_WINDOW {
            if let Some(class) = self.class_of(window)? {
                return Ok(InFront::Program(class));
            }
            window = self.0.query_tree(window)?.reply()?.parent;
        }
        Ok(InFront::Program(String::new()))
    }
}

impl X11 {
    /// Gives the window that the window manager calls active, or else the one with the focus.
    fn active_window(&self) -> Result<Window> {
        let root = self.0.setup().roots[0].root;
        let name = self.0.intern_atom(false, b"_NET_ACTIVE_WINDOW")?.reply()?.atom;
        let property = self.0.get_property(false, root, name, AtomEnum::WINDOW, 0, 1)?.reply()?;
        match property.value32().and_then(|mut windows| windows.next()) {
            Some(window) if window >= FIRST_WINDOW => Ok(window),
            _ => Ok(self.0.get_input_focus()?.reply()?.focus),
        }
    }

    /// Reads the second string of `WM_CLASS`. The first can be anything, such as a site's name.
    fn class_of(&self, window: Window) -> Result<Option<String>> {
        let question =
            self.0.get_property(false, window, AtomEnum::WM_CLASS, AtomEnum::ANY, 0, LONGEST_CLASS);
        let strings = question?.reply()?.value;
        let class = strings.split(|&byte| byte == 0).nth(1);
        Ok(class.map(|class| String::from_utf8_lossy(class).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(family: u16, host: &str, display: &str, cookie: &str) -> Vec<u8> {
        let field = |text: &str| [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
        let fields = [host, display, "MIT-MAGIC-COOKIE-1", cookie].map(field).concat();
        [&family.to_be_bytes(), &fields[..]].concat()
    }

    #[test]
    fn the_cookie_is_that_of_this_host_and_display_and_a_cut_file_has_none() {
        let file = [
            entry(256, "far", "0", "a"),
            entry(256, "near", "1", "b"),
            entry(256, "near", "0", "c"),
        ]
        .concat();
        assert_eq!(cookie_in(&file, b"near", 0), Some(&b"c"[..]));
        assert!((0..file.len()).all(|end| cookie_in(&file[..end], b"near", 0).is_none()));
        assert_eq!(cookie_in(&entry(0xffff, "", "", "d"), b"near", 7), Some(&b"d"[..]));
    }
}

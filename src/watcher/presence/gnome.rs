//! Mutter's IdleMonitor, on the session bus. The few calls are written out here: of the two D-Bus
//! crates, one is a quarter of canary's size, and the other spins for ever on a bus that hangs up.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
#[cfg(target_os = "linux")]
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{IdleBackend, Source};
use crate::os::{Clocks, World};

/// An object's path, and its interface, which names its service too.
const BUS: [&str; 2] = ["/org/freedesktop/DBus", "org.freedesktop.DBus"];
const MONITOR: [&str; 2] = ["/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor"];
const CALL: u8 = 1;
const RETURN: u8 = 2;
const ERROR: u8 = 3;
const SIGNAL: u8 = 4;
const NO_AUTO_START: u8 = 2;

/// Mutter also zeroes its idle time when a player takes or drops an inhibitor. Only input fires a
/// watch, so once one is set, the idle time is believed only if it has fired.
pub struct Gnome {
    bus: BufReader<UnixStream>,
    is_waiting_for_input: bool,
    /// When input last came, by the clock that stops during a suspend.
    last_input: i64,
}

pub fn find(world: &World) -> Option<IdleBackend> {
    let bus = match world.non_empty("DBUS_SESSION_BUS_ADDRESS") {
        Some(address) => address.to_string_lossy().into(),
        None => usual_address(world)?,
    };
    Some(IdleBackend::Gnome { bus })
}

/// Gives the address of the bus in the runtime folder, if one is there.
fn usual_address(world: &World) -> Option<String> {
    let socket = Path::new(world.non_empty("XDG_RUNTIME_DIR")?).join("bus");
    let escaped = percent_encode(socket.as_os_str().as_bytes(), NON_ALPHANUMERIC);
    socket.exists().then(|| format!("unix:path={escaped}"))
}

/// Connects to the bus, whose address may list alternatives.
pub fn connect(addresses: &str) -> Result<Gnome> {
    let attempts =
        addresses.split(';').filter_map(socket_in).map(|socket| UnixStream::connect_addr(&socket));
    let mut stream = attempts.reduce(Result::or).context("the bus is no local socket")??;
    let user = rustix::process::geteuid().as_raw().to_string();
    let user: String = user.bytes().map(|digit| format!("{digit:x}")).collect();
    stream.write_all(format!("\0AUTH EXTERNAL {user}\r\nBEGIN\r\n").as_bytes())?;
    let mut gnome =
        Gnome { bus: BufReader::new(stream), is_waiting_for_input: false, last_input: 0 };
    // A refusal shows as the end of the stream.
    gnome.bus.skip_until(b'\n')?;
    gnome.call(BUS, "Hello")?;
    Ok(gnome)
}

fn socket_in(address: &str) -> Option<SocketAddr> {
    address.strip_prefix("unix:")?.split(',').find_map(|pair| {
        let (key, value) = pair.split_once('=')?;
        let value: Vec<u8> = percent_decode_str(value).collect();
        match key {
            "path" => SocketAddr::from_pathname(OsStr::from_bytes(&value)).ok(),
            #[cfg(target_os = "linux")]
            "abstract" => SocketAddr::from_abstract_name(value).ok(),
            _ => None,
        }
    })
}

impl Source for Gnome {
    fn idle(&mut self) -> Result<Duration> {
        let answer = self.call(MONITOR, "GetIdletime")?;
        let milliseconds =
            u64::from_ne_bytes(answer.try_into().ok().context("its answer is no time")?);
        let now = Clocks::now().awake;
        if !self.is_waiting_for_input {
            self.last_input = now.saturating_sub_unsigned(milliseconds);
            self.is_waiting_for_input = self.call(MONITOR, "AddUserActiveWatch").is_ok();
        }
        Ok(Duration::from_millis(now.abs_diff(self.last_input)))
    }
}

impl Gnome {
    /// Calls a method that takes nothing, and returns the body of its answer.
    fn call(&mut self, [path, service]: [&str; 2], method: &str) -> Result<Vec<u8>> {
        let mut fields = Vec::new();
        for (code, kind, text) in
            [(1, b'o', path), (2, b's', service), (3, b's', method), (6, b's', service)]
        {
            fields.resize(fields.len().next_multiple_of(8), 0);
            fields.extend([code, 1, kind, 0]);
            fields.extend((text.len() as u32).to_ne_bytes());
            fields.extend(text.bytes().chain([0]));
        }
        let order = if cfg!(target_endian = "little") { b'l' } else { b'B' };
        let [no_body, serial, length] = [0, 1, fields.len() as u32].map(u32::to_ne_bytes);
        fields.resize(fields.len().next_multiple_of(8), 0);
        let head = [[order, CALL, NO_AUTO_START, 1], no_body, serial, length];
        self.bus.get_mut().write_all(&[head.as_flattened(), &fields].concat())?;
        loop {
            let (kind, body) = self.next_message()?;
            ensure!(kind != ERROR, "it is not on the session bus");
            // The only signal with four bytes that is sent here is WatchFired, with the watch's id.
            if kind == SIGNAL && body.len() == 4 {
                self.is_waiting_for_input = false;
            }
            if kind == RETURN {
                return Ok(body);
            }
        }
    }

    fn next_message(&mut self) -> io::Result<(u8, Vec<u8>)> {
        let mut head = [[0; 4]; 4];
        self.bus.read_exact(head.as_flattened_mut())?;
        let [_, body_length, _, fields_length] =
            head.map(|word| u64::from(u32::from_ne_bytes(word)));
        io::copy(&mut (&mut self.bus).take(fields_length.next_multiple_of(8)), &mut io::sink())?;
        let mut body = Vec::new();
        (&mut self.bus).take(body_length).read_to_end(&mut body)?;
        Ok((head[0][1], body))
    }
}

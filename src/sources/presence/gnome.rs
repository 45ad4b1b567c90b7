//! Mutter's IdleMonitor, on the session bus. The one call is written out here: of the two D-Bus
//! crates, one is a quarter of canary's size, and the other spins for ever on a bus that hangs up.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
#[cfg(target_os = "linux")]
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{IdleSource, Offer};
use crate::os::World;

const BUS: [&str; 3] = ["/org/freedesktop/DBus", "org.freedesktop.DBus", "Hello"];
const MONITOR: [&str; 3] =
    ["/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor", "GetIdletime"];
const CALL: u8 = 1;
const RETURN: u8 = 2;
const ERROR: u8 = 3;
const NO_AUTO_START: u8 = 2;

struct Gnome(BufReader<UnixStream>);

pub fn offer(world: &World) -> Option<Offer> {
    let address = world.filled("DBUS_SESSION_BUS_ADDRESS")?.into();
    Some(Offer {
        name: "GNOME",
        needs_the_watcher: false,
        shows_a_desktop: false,
        address,
        connect,
    })
}

fn connect(address: &OsStr) -> Result<Box<dyn IdleSource>> {
    let socket = socket_in(&address.to_string_lossy()).context("the bus is no local socket")?;
    let mut bus = Gnome(BufReader::new(UnixStream::connect_addr(&socket)?));
    let user = rustix::process::geteuid().as_raw().to_string();
    let user: String = user.bytes().map(|digit| format!("{digit:x}")).collect();
    bus.0.get_mut().write_all(format!("\0AUTH EXTERNAL {user}\r\nBEGIN\r\n").as_bytes())?;
    // A refusal shows as the end of the stream.
    bus.0.skip_until(b'\n')?;
    bus.call(BUS)?;
    Ok(Box::new(bus))
}

fn socket_in(address: &str) -> Option<SocketAddr> {
    let mut pairs = address.split(';').next()?.strip_prefix("unix:")?.split(',');
    pairs.find_map(|pair| match pair.split_once('=')? {
        ("path", path) => SocketAddr::from_pathname(path).ok(),
        #[cfg(target_os = "linux")]
        ("abstract", name) => SocketAddr::from_abstract_name(name).ok(),
        _ => None,
    })
}

impl IdleSource for Gnome {
    fn idle(&mut self) -> Result<Duration> {
        let milliseconds = self.call(MONITOR)?.try_into().ok().context("its answer is no time")?;
        Ok(Duration::from_millis(u64::from_ne_bytes(milliseconds)))
    }
}

impl Gnome {
    /// The body of the answer to a method that takes nothing. Its interface names its service too.
    fn call(&mut self, [path, service, method]: [&str; 3]) -> Result<Vec<u8>> {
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
        self.0.get_mut().write_all(&[head.as_flattened(), &fields].concat())?;
        loop {
            let (kind, body) = self.next_message()?;
            ensure!(kind != ERROR, "it is not on the session bus");
            if kind == RETURN {
                return Ok(body);
            }
        }
    }

    fn next_message(&mut self) -> io::Result<(u8, Vec<u8>)> {
        let mut head = [[0; 4]; 4];
        self.0.read_exact(head.as_flattened_mut())?;
        let [_, body_length, _, fields_length] = head.map(|it| u64::from(u32::from_ne_bytes(it)));
        io::copy(&mut (&mut self.0).take(fields_length.next_multiple_of(8)), &mut io::sink())?;
        let mut body = Vec::new();
        (&mut self.0).take(body_length).read_to_end(&mut body)?;
        Ok((head[0][1], body))
    }
}

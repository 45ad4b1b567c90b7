//! Desktops for the tests: a real X server and a real bus, with stand-ins for Mutter and a compositor.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use rustbus::connection::Timeout;
use rustbus::connection::rpc_conn::RpcConn;

use crate::support::Home;

/// A program that is killed at the end of the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn start(home: &Home, command: &str) -> Running {
    let script = format!("exec {command} >/dev/null 2>&1");
    Running(home.command("sh").args(["-c", &script]).spawn().unwrap())
}

/// It prints where it listens once it is ready.
pub struct Server {
    process: Child,
    pub address: String,
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address }
    }

    /// Its display wants a cookie, as a real one does.
    pub fn x11(home: &mut Home) -> Self {
        let any_display = b"\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10sixteen  letters";
        home.write(".Xauthority", any_display);
        let options = "-displayfd 1 -nolisten tcp -noreset -auth .Xauthority -screen 0 320x200x24";
        let server = Self::start(home.command("Xvfb").args(options.split(' ')));
        home.set("DISPLAY", format!(":{}", server.address));
        server
    }

    /// Its display wants no cookie, so that the test itself can connect.
    pub fn open_x11(home: &mut Home) -> Self {
        let options = "-displayfd 1 -nolisten tcp -noreset -screen 0 64x64x8";
        let server = Self::start(home.command("Xvfb").args(options.split(' ')));
        home.set("DISPLAY", format!(":{}", server.address));
        server
    }

    /// `kind` is `path` or `abstract`.
    pub fn bus(home: &mut Home, kind: &str) -> Self {
        let address = format!("--address=unix:{kind}={}", home.path("bus").display());
        let server = Self::start(home.command("dbus-daemon").args([
            "--session",
            "--print-address",
            &address,
        ]));
        home.set("DBUS_SESSION_BUS_ADDRESS", &server.address);
        server
    }

    pub fn signal(&self, home: &Home, name: &str) {
        home.sh(&format!("kill -{name} {}", self.process.id()));
    }
}

impl Drop for Server {
    /// Asked nicely, it takes its socket away.
    fn drop(&mut self) {
        let pid = self.process.id();
        let _ = Command::new("sh").args(["-c", &format!("kill {pid}; kill -CONT {pid}")]).status();
        let _ = self.process.wait();
    }
}

/// Answers `GetIdletime` on the home's bus with each time in turn, and then the last for as long as
/// that runs. It counts those questions. If there is input, each watch fires at once.
pub fn mutter<T, const N: usize>(home: &Home, idle: [T; N], has_input: bool) -> Arc<Mutex<usize>>
where
    T: rustbus::Marshal + Copy + Send + 'static,
{
    let address = nix_of_rustbus::sys::socket::UnixAddr::new(&home.path("bus")).unwrap();
    let mut bus = RpcConn::connect_to_path(address, Timeout::Infinite).unwrap();
    let mut request = rustbus::standard_messages::request_name("org.gnome.Mutter.IdleMonitor", 0);
    let serial = bus.send_message(&mut request).unwrap().write_all().unwrap();
    bus.wait_response(serial, Timeout::Infinite).unwrap();
    let questions = Arc::new(Mutex::new(0));
    let shared = questions.clone();
    std::thread::spawn(move || {
        const OBJECT: &str = "/org/gnome/Mutter/IdleMonitor/Core";
        const INTERFACE: &str = "org.gnome.Mutter.IdleMonitor";
        while let Ok(call) = bus.wait_call(Timeout::Infinite) {
            let header = call.dynheader;
            let [object, interface, method] =
                [&header.object, &header.interface, &header.member].map(|it| it.clone().unwrap());
            assert_eq!([object, interface], [OBJECT, INTERFACE]);
            let mut messages = vec![header.make_response()];
            if method == "GetIdletime" {
                let mut asked = shared.lock().unwrap();
                messages[0].body.push_param(idle[(*asked).min(N - 1)]).unwrap();
                *asked += 1;
            } else {
                assert_eq!(method, "AddUserActiveWatch");
                let mut fired =
                    rustbus::MessageBuilder::new().signal(INTERFACE, "WatchFired", OBJECT).build();
                fired.dynheader.destination.clone_from(&header.sender);
                messages.extend(has_input.then_some(fired));
                messages.iter_mut().for_each(|it| it.body.push_param(1_u32).unwrap());
            }
            for mut message in messages {
                // The bus may be stopped at any moment.
                let _ = bus.send_message(&mut message).map(|sending| {
                    sending.write_all().map_err(|(sending, _)| sending.force_finish())
                });
            }
        }
    });
    questions
}

pub const IDLED: u32 = 0;
pub const RESUMED: u32 = 1;

/// What a compositor has heard.
#[derive(Default)]
pub struct Heard {
    /// The opcode by which a notification was asked for.
    pub request: u32,
    /// The round trips since.
    pub questions: usize,
}

/// Offers ext-idle-notify in this version, or not at all for 0, and sends `news` before its second answer.
pub fn compositor(home: &mut Home, version: u32, news: &'static [u32]) -> Arc<Mutex<Heard>> {
    let listener = UnixListener::bind(home.path("wayland-7")).unwrap();
    let folder = home.path("");
    home.set("XDG_RUNTIME_DIR", folder.display()).set("WAYLAND_DISPLAY", "wayland-7");
    let heard = Arc::new(Mutex::new(Heard::default()));
    let shared = heard.clone();
    std::thread::spawn(move || {
        for client in listener.incoming() {
            serve(client.unwrap(), version, news, &shared);
        }
    });
    heard
}

fn serve(mut client: UnixStream, version: u32, news: &[u32], heard: &Mutex<Heard>) -> Option<()> {
    const DISPLAY: u32 = 1;
    let (mut registry, mut notification) = (0, 0);
    loop {
        let [object, size_and_opcode] = words(&mut client, 2)?[..] else { return None };
        let body = words(&mut client, (size_and_opcode >> 16) as usize / 4 - 2)?;
        let mut send = |object: u32, opcode: u32, body: &[u32]| {
            let head = [object, (8 + 4 * body.len() as u32) << 16 | opcode];
            client
                .write_all(
                    &head.iter().chain(body).flat_map(|it| it.to_ne_bytes()).collect::<Vec<_>>(),
                )
                .ok()
        };
        let mut heard = heard.lock().unwrap();
        match (object, size_and_opcode & 0xffff) {
            (DISPLAY, 1) => {
                registry = body[0];
                send(registry, 0, &global(1, "wl_seat", 7))?;
                if version > 0 {
                    send(registry, 0, &global(2, "ext_idle_notifier_v1", version))?;
                }
            }
            (DISPLAY, _) => {
                heard.questions += usize::from(notification != 0);
                if heard.questions == 2 {
                    send(registry, 0, &global(3, "wl_output", 1))?;
                    news.iter().try_for_each(|&opcode| send(notification, opcode, &[]))?;
                }
                send(body[0], 0, &[0])?;
            }
            _ if object == registry => {}
            (_, opcode) => (heard.request, notification) = (opcode, body[0]),
        }
    }
}

fn words(client: &mut UnixStream, count: usize) -> Option<Vec<u32>> {
    let mut words = vec![[0; 4]; count];
    client.read_exact(words.as_flattened_mut()).ok()?;
    Some(words.into_iter().map(u32::from_ne_bytes).collect())
}

fn global(name: u32, interface: &str, version: u32) -> Vec<u32> {
    let padded = [interface.as_bytes(), &[0; 4]].concat();
    let text = padded.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
    [name, interface.len() as u32 + 1].into_iter().chain(text).chain([version]).collect()
}

//! Wayland's ext-idle-notify, which KDE and sway speak. It gives no idle time, only word of when
//! input stops and starts again, so the connection has to stay open between two questions.

use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notification_v1::{
    Event, ExtIdleNotificationV1,
};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1;

use super::{IdleBackend, Source};
use crate::os::{Clocks, World};

/// The compositor says when input has stopped for this many milliseconds.
const TIMEOUT: u32 = 2000;

pub struct Wayland {
    queue: EventQueue<Seat>,
    seat: Seat,
    /// These two are by the clock that stops during a suspend.
    asked: Option<i64>,
    last_input: Option<i64>,
}

#[derive(Default)]
struct Seat {
    is_idle: bool,
    has_resumed: bool,
}

pub fn find(world: &World) -> Option<IdleBackend> {
    let folder = Path::new(world.non_empty("XDG_RUNTIME_DIR").unwrap_or_default());
    Some(IdleBackend::Wayland { socket: folder.join(world.non_empty("WAYLAND_DISPLAY")?) })
}

pub fn connect(socket: &Path) -> Result<Wayland> {
    let connection = Connection::from_socket(UnixStream::connect(socket)?)?;
    let (globals, queue) = registry_queue_init::<Seat>(&connection)?;
    let handle = queue.handle();
    let seat: WlSeat = globals.bind(&handle, 1..=1, ())?;
    let notifier: ExtIdleNotifierV1 =
        globals.bind(&handle, 1..=2, ()).ok().context("the compositor lacks ext-idle-notify")?;
    match notifier.version() {
        1 => notifier.get_idle_notification(TIMEOUT, &seat, &handle, ()),
        // This one is not held back by a playing video.
        _ => notifier.get_input_idle_notification(TIMEOUT, &seat, &handle, ()),
    };
    Ok(Wayland { queue, seat: Seat::default(), asked: None, last_input: None })
}

impl Source for Wayland {
    fn idle(&mut self) -> Result<Duration> {
        // A compositor that has been stopped sends no word either, and must not pass for input.
        self.queue.roundtrip(&mut self.seat)?;
        let now = Clocks::now().awake;
        // A seat starts out as not idle, so the first answer knows nothing.
        if let Some(before) = self.asked.replace(now) {
            if !self.seat.is_idle {
                self.last_input = Some(now);
            } else if self.seat.has_resumed {
                self.last_input = Some(before.midpoint(now));
            }
        }
        self.seat.has_resumed = false;
        Ok(self.last_input.map_or(Duration::MAX, |then| Duration::from_millis(now.abs_diff(then))))
    }
}

impl Dispatch<ExtIdleNotificationV1, ()> for Seat {
    fn event(
        seat: &mut Self,
        _: &ExtIdleNotificationV1,
        event: Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        seat.is_idle = matches!(event, Event::Idled);
        seat.has_resumed |= !seat.is_idle;
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Seat {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: <WlRegistry as Proxy>::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Seat: ignore WlSeat);
delegate_noop!(Seat: ignore ExtIdleNotifierV1);

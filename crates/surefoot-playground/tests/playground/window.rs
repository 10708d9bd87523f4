//! Drives the real window with real key presses, under an X server of its own with software rendering.
//!
//! It never waits for a time, only for a saved recording that shows what it wants, so a slow machine passes.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use surefoot_playground::{Figure, Kind};
use tempfile::TempDir;

use crate::fixture::{PROGRAM, track};

/// Only a failure takes this long.
const PATIENCE: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(500);

/// A process that ends with the test, and the lines that it prints.
struct Process(Child, Receiver<String>);

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child =
            command.stdout(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, lines)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

struct Desk {
    playground: Process,
    _server: Process,
    display: String,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        // Without -noreset it would restart whenever xdotool is its only client and leaves.
        let options = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24";
        let server = Process::start(Command::new("Xvfb").args(options.split(' ')));
        let display = format!(":{}", server.1.recv_timeout(PATIENCE).expect("Xvfb names its display"));
        let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(PROGRAM));
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        let playground = Process::start(command.current_dir(folder.path()));
        Self { playground, _server: server, display, folder }
    }

    fn try_xdotool(&self, arguments: &str) -> bool {
        let status =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        status.expect("xdotool is installed").success()
    }

    fn xdotool(&self, arguments: &str) {
        assert!(self.try_xdotool(arguments), "xdotool {arguments}");
    }

    /// Goes on until `attempt` gives something. In between it may read a line that the playground printed.
    fn wait<T>(&self, what: &str, mut attempt: impl FnMut(Option<String>) -> Option<T>) -> T {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            let line = self.playground.1.recv_timeout(POLL);
            assert_ne!(line, Err(RecvTimeoutError::Disconnected), "the playground ended before {what}");
            if let Some(found) = attempt(line.ok()) {
                return found;
            }
        }
        panic!("waited in vain until {what}");
    }

    /// Presses the key that saves, until the player's track in a recording is as wanted.
    fn save_until(&self, what: &str, is_wanted: impl Fn(&[Figure]) -> bool) -> Vec<Figure> {
        self.wait(what, |line| {
            let Some(line) = line else {
                self.xdotool("key b");
                return None;
            };
            Some(track(&self.folder.path().join(line.strip_prefix("saved ").unwrap())))
                .filter(|it| is_wanted(it))
        })
    }
}

fn walked(track: &[Figure]) -> f64 {
    track.last().map_or(0.0, |last| (last.feet - track[0].feet).with_y(0.0).length())
}

/// The first tick at which it is well off the floor, which is level where it goes.
fn jump(track: &[Figure]) -> Option<usize> {
    track.iter().position(|figure| figure.ground.is_none() && figure.feet.y > 0.8)
}

#[test]
#[ignore = "needs Xvfb, xdotool and a software Vulkan driver; `.ci/run playground` runs it"]
fn real_keys_walk_jump_and_rewind() {
    let mut desk = Desk::new();
    // A small window is quicker to draw. With no window manager, nothing else gives it the keyboard.
    let focus = "search --onlyvisible --name Surefoot windowsize 480 270 windowfocus";
    desk.wait("the window opens", |_| desk.try_xdotool(focus).then_some(()));
    let idle = desk.save_until("time passes", |track| track.len() > 10);
    assert!(walked(&idle) < 1e-9 && jump(&idle).is_none());

    desk.xdotool("keydown space");
    let jumped = desk.save_until("it jumps and lands", |track| {
        jump(track).is_some() && track.last().unwrap().ground.is_some()
    });
    desk.xdotool("keyup space keydown w");
    let played = desk.save_until("it walks", |track| walked(track) > 2.0);
    assert!(walked(&jumped) < 1e-9 && played.last().unwrap().feet.z < played[0].feet.z - 1.0);

    desk.xdotool("keyup w keydown r");
    let rewound = desk.save_until("it is back before the jump", |track| track.len() <= idle.len());
    assert!(rewound.iter().zip(&played).all(|(again, first)| again.feet == first.feet));

    // Time goes on from there, and neither the jump nor the walk has happened.
    desk.xdotool("keyup r");
    let after = desk.save_until("time passes the jump", |track| track.len() > jumped.len());
    assert!(walked(&after) < 1e-9 && jump(&after).is_none());

    desk.xdotool("key 3");
    desk.save_until("it floats", |track| track.last().unwrap().kind == Kind::Floating);
    desk.xdotool("key Escape");
    while desk.playground.1.recv_timeout(PATIENCE).is_ok() {}
    assert_eq!(desk.playground.1.try_recv(), Err(mpsc::TryRecvError::Disconnected), "Escape quits");
    assert!(desk.playground.0.wait().unwrap().success());
}

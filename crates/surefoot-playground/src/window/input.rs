//! Keys and the mouse. Keys go by their place on the keyboard, and are named as on a US one.

use kiss3d::event::{Action, Key, WindowEvent};
use kiss3d::window::Window;
use surefoot_playground::{Button, Kind, Session};

/// In radians for each point that the mouse is dragged.
const DRAG_TURN: f64 = 0.006;
/// A notch of the wheel counts as 10.
const WHEEL_ZOOM: f64 = 0.012;

pub type Help = &'static [(&'static str, &'static str)];

pub const PLAYING: Help = &[
    ("W A S D", "walk"),
    ("Shift", "run"),
    ("Space", "jump"),
    ("C", "crouch, or dive"),
    ("F", "throw a ball"),
    ("E", "dig voxels"),
    ("1 2 3", "kind of character"),
    ("H", "back to the start"),
    ("B", "save a recording"),
];
pub const WATCHING_A_SCRIPT: Help = &[("1 2 3", "join in"), ("B", "save a recording")];
pub const WITHOUT_A_CHARACTER: Help = &[("W A S D", "move the camera")];
pub const ALWAYS: Help = &[
    ("R", "hold to rewind"),
    ("P", "pause"),
    ("Drag", "look, or the arrows"),
    ("Wheel", "zoom"),
    ("Tab", "follow another"),
    ("L", "debug lines"),
    ("Esc", "quit"),
];

fn meaning(key: Key) -> Option<Button> {
    Some(match key {
        Key::W => Button::Forward,
        Key::A => Button::Left,
        Key::S => Button::Back,
        Key::D => Button::Right,
        Key::Up => Button::LookUp,
        Key::Left => Button::LookLeft,
        Key::Down => Button::LookDown,
        Key::Right => Button::LookRight,
        Key::LShift | Key::RShift => Button::Run,
        Key::Space => Button::Jump,
        Key::C => Button::Crouch,
        Key::F => Button::Throw,
        Key::E => Button::Dig,
        Key::Key1 => Button::Play(Kind::Kinematic),
        Key::Key2 => Button::Play(Kind::Motor),
        Key::Key3 => Button::Play(Kind::Floating),
        Key::H => Button::GoHome,
        Key::Tab => Button::FollowNext,
        Key::R => Button::Rewind,
        Key::P => Button::Pause,
        Key::L => Button::DebugLines,
        Key::B => Button::Save,
        _ => return None,
    })
}

#[derive(Default)]
pub struct Pointer {
    /// In points, as the panels count.
    place: [f64; 2],
    is_turning: bool,
}

impl Pointer {
    /// egui's own answer is a frame late, which on a slow machine turns the camera along with a slider.
    fn is_on_a_panel(&self, window: &Window) -> bool {
        let layer = window.egui_context().layer_id_at(self.place.map(|it| it as f32).into());
        layer.is_some_and(|layer| layer.order != kiss3d::egui::Order::Background)
    }
}

pub fn read(window: &mut Window, pointer: &mut Pointer, session: &mut Session<'_>) {
    for mut event in window.events().iter() {
        // The panels get no keys, or Tab and Space would work their widgets.
        event.inhibited = event.value.is_keyboard_event();
        match event.value {
            WindowEvent::Key(Key::Escape, Action::Press, _) => window.close(),
            WindowEvent::Key(key, action, _) => match (meaning(key), action) {
                (Some(button), Action::Press) => session.press(button),
                (Some(button), Action::Release) => session.release(button),
                (None, _) => {}
            },
            WindowEvent::MouseButton(_, action, _) => {
                pointer.is_turning = action == Action::Press && !pointer.is_on_a_panel(window);
            }
            WindowEvent::CursorPos(x, y, _) => {
                let ([old_x, old_y], [x, y]) = (pointer.place, [x, y].map(|it| it / window.scale_factor()));
                pointer.place = [x, y];
                if pointer.is_turning {
                    session.camera.turn((x - old_x) * DRAG_TURN, (y - old_y) * DRAG_TURN);
                }
            }
            WindowEvent::Scroll(_, up, _) if !pointer.is_on_a_panel(window) => {
                session.camera.zoom((-up * WHEEL_ZOOM).exp());
            }
            _ => {}
        }
    }
}

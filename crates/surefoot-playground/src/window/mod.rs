//! The window: it passes input and time to a session, and draws what comes of them.

mod input;
mod lens;
mod panels;
mod shading;
mod stage;

use std::panic;
use std::time::Instant;

use anyhow::{Result, anyhow};
use kiss3d::pollster::block_on;
use kiss3d::window::{CanvasSetup, NumSamples, Window};
use surefoot_playground::Session;

use self::input::Pointer;
use self::panels::Panels;
use self::stage::Stage;
use crate::tell;

/// Runs until the window is closed.
pub fn run(name: &str, mut session: Session<'_>, plain: bool) -> Result<()> {
    let mut window = open(&format!("{name} - Surefoot playground"), plain)?;
    let (mut stage, mut panels) = (Stage::new(&mut window, !plain), Panels::new(&window));
    let (mut pointer, mut last_frame) = (Pointer::default(), None);
    loop {
        let seconds = last_frame.replace(Instant::now()).map_or(0.0, |last| last.elapsed().as_secs_f64());
        input::read(&mut window, &mut pointer, &mut session);
        session.advance(seconds);
        session.take_news().iter().for_each(|news| panels.announce(tell(news)));
        window.draw_ui(|context| panels.show(context, &mut session));
        if !block_on(stage.draw(&mut window, &session, seconds)) {
            break;
        }
    }
    session.finish_saving();
    session.take_news().iter().for_each(|news| drop(tell(news)));
    Ok(())
}

/// kiss3d panics where it has no display or no graphics driver, so the panic is silenced and made an error.
fn open(title: &str, plain: bool) -> Result<Window> {
    let samples = if plain { NumSamples::One } else { NumSamples::Four };
    let setup = CanvasSetup { samples, ..CanvasSetup::default() };
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(|| block_on(Window::new_with_setup(title, 1280, 720, setup)));
    panic::set_hook(hook);
    opened.map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let cause = match message.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or_default() {
            message if message.contains("event loop") => "there is no display",
            message if message.contains("adapter") => "there is no graphics driver",
            message => message,
        };
        anyhow!("cannot open a window: {cause}; `surefoot run SCENE` plays a scene without one")
    })
}

//! What is drawn over the picture: the read-out, the keys, the sliders, the timeline and the news.

use std::time::{Duration, Instant};

use kiss3d::egui::{self, Align2, Color32, Context, Grid, RichText, Slider, SliderClamping, Ui};
use kiss3d::window::Window;
use surefoot::CharacterShape;
use surefoot_playground::{Button, Dial, Kind, Session, Tuning};

use super::input::{ALWAYS, PLAYING, WATCHING_A_SCRIPT, WITHOUT_A_CHARACTER};

const MARGIN: f32 = 12.0;
const NEWS_TIME: Duration = Duration::from_secs(6);
const BRIGHT: Color32 = Color32::from_gray(250);
/// A longer name is cut, so that it does not stretch its panel.
const LONGEST_NAME: usize = 20;

pub struct Panels {
    news: Option<(String, Instant)>,
}

impl Panels {
    pub fn new(window: &Window) -> Self {
        window.egui_context().set_theme(egui::Theme::Dark);
        window.egui_context().global_style_mut(|style| {
            style.animation_time = 0.0;
            style.interaction.selectable_labels = false;
            style.wrap_mode = Some(egui::TextWrapMode::Extend);
            style.spacing.interact_size.y = 15.0;
            style.spacing.slider_width = 84.0;
            style.visuals.slider_trailing_fill = true;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(196);
            style.visuals.widgets.inactive.bg_fill = Color32::from_gray(96);
        });
        Self { news: None }
    }

    pub fn announce(&mut self, line: String) {
        self.news = Some((line, Instant::now()));
    }

    pub fn show(&self, context: &Context, session: &mut Session<'_>) {
        panel(context, Align2::LEFT_TOP, |ui| readout(ui, session));
        panel(context, Align2::LEFT_BOTTOM, |ui| folding(ui, "Keys", |ui| keys(ui, session)));
        if let Some(player) = session.player() {
            panel(context, Align2::RIGHT_TOP, |ui| {
                kinds(ui, session, player.kind);
                folding(ui, "Settings", |ui| sliders(ui, &mut session.tuning, player.kind));
            });
        }
        if let Some(place) = session.timeline() {
            panel(context, Align2::RIGHT_BOTTOM, |ui| timeline(ui, session, place));
        }
        let states = [
            (session.is_rewinding(), "rewinding"),
            (session.is_saving(), "saving"),
            (session.is_paused(), "paused"),
        ];
        let state = states.into_iter().find_map(|(holds, word)| holds.then_some(word));
        let news =
            self.news.iter().filter(|(_, since)| since.elapsed() < NEWS_TIME).map(|(line, _)| line.as_str());
        let lines: Vec<_> = state.into_iter().chain(news).collect();
        if !lines.is_empty() {
            panel(context, Align2::CENTER_TOP, |ui| drop(ui.label(bright(lines.join(": ")).size(16.0))));
        }
    }
}

fn panel(context: &Context, corner: Align2, content: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().fill(Color32::from_rgba_unmultiplied(18, 22, 32, 222));
    let area = egui::Area::new(egui::Id::new(corner)).anchor(corner, corner.to_sign() * -MARGIN);
    area.show(context, |ui| frame.corner_radius(8).inner_margin(10).show(ui, content));
}

fn folding(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, content);
}

fn bright(text: impl Into<String>) -> RichText {
    RichText::new(text).color(BRIGHT)
}

fn kind_name(kind: Kind) -> RichText {
    let [r, g, b] = kind.colour().map(|channel| channel.saturating_add(40));
    RichText::new(format!("{kind:?}").to_lowercase()).color(Color32::from_rgb(r, g, b))
}

fn readout(ui: &mut Ui, session: &Session<'_>) {
    let (mut rows, short) = (Vec::new(), |name: &str| name.chars().take(LONGEST_NAME).collect::<String>());
    ui.set_min_width(180.0);
    if let Some(readout) = session.readout() {
        ui.horizontal(|ui| {
            ui.label(bright(short(&readout.name)).size(16.0));
            ui.label(kind_name(readout.figure.kind));
        });
        let ground =
            readout.ground.map(|(name, slope)| format!("{}, {:.0}°", short(&name), slope.to_degrees()));
        // Adding zero turns a rounded -0 into 0.
        let tenths = |value: f64| format!("{:.1}", (value * 10.0).round() / 10.0 + 0.0);
        rows.push(("ground", ground.unwrap_or_else(|| "none".into())));
        rows.extend(readout.mode.map(|mode| ("mode", mode.to_string())));
        rows.push(("speed", tenths(readout.velocity.with_y(0.0).length()) + " m/s"));
        rows.push(("climb", tenths(readout.velocity.y) + " m/s"));
        rows.push(("feet", readout.figure.feet.to_array().map(tenths).join(", ")));
    }
    // As a trace counts: the first step is tick 0.
    rows.push((
        "tick",
        session.view().tick().checked_sub(1).map_or("none yet".into(), |tick| tick.to_string()),
    ));
    rows.extend(session.tick_time().map(|time| ("tick time", format!("{:.2} ms", time.as_secs_f64() * 1e3))));
    Grid::new("readout").min_col_width(58.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.label(bright(value));
            ui.end_row();
        }
    });
}

fn keys(ui: &mut Ui, session: &Session<'_>) {
    let groups = [
        (PLAYING, session.player().is_some()),
        (WATCHING_A_SCRIPT, session.player().is_none() && session.timeline().is_none()),
        (WITHOUT_A_CHARACTER, session.followed().is_none()),
        (ALWAYS, true),
    ];
    Grid::new("keys").show(ui, |ui| {
        for (key, effect) in groups.into_iter().filter(|&(_, applies)| applies).flat_map(|(help, _)| help) {
            ui.label(bright(*key));
            ui.label(*effect);
            ui.end_row();
        }
    });
}

fn tap(session: &mut Session<'_>, button: Button) {
    session.press(button);
    session.release(button);
}

fn kinds(ui: &mut Ui, session: &mut Session<'_>, current: Kind) {
    ui.horizontal(|ui| {
        for (kind, key) in Kind::ALL.into_iter().zip(1..) {
            let label = bright(format!("{key}  {}", kind_name(kind).text()));
            if ui.selectable_label(kind == current, label).clicked() {
                tap(session, Button::Play(kind));
            }
        }
    });
}

fn sliders(ui: &mut Ui, tuning: &mut Tuning, kind: Kind) {
    if kind == Kind::Kinematic {
        ui.horizontal(|ui| {
            for shape in [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box] {
                ui.selectable_value(&mut tuning.shape, shape, bright(format!("{shape:?}").to_lowercase()));
            }
        });
    }
    // Wide enough for any value, or the panel would grow and move a slider from under the pointer.
    Grid::new(kind_name(kind).text()).min_col_width(72.0).show(ui, |ui| {
        for dial in Dial::of(kind) {
            let mut value = (dial.get)(tuning);
            ui.label(dial.name);
            let slider = Slider::new(&mut value, dial.range.clone()).clamping(SliderClamping::Edits);
            if ui.add(slider.show_value(false)).changed() {
                (dial.set)(tuning, value);
            }
            let digits = if *dial.range.end() > 50.0 { 0 } else { 2 };
            ui.label(bright(format!("{value:.digits$} {}", dial.unit)));
            ui.end_row();
        }
    });
    if ui.button("Defaults").clicked() {
        *tuning = Tuning::default();
    }
}

fn timeline(ui: &mut Ui, session: &mut Session<'_>, (mut place, last): (usize, usize)) {
    // The rest of the width is for the keys and the buttons.
    ui.spacing_mut().slider_width = (ui.ctx().content_rect().width() - 400.0).max(100.0);
    ui.horizontal(|ui| {
        let label = if session.is_paused() { "Play" } else { "Pause" };
        if ui.add_sized([52.0, 20.0], egui::Button::new(label)).clicked() {
            tap(session, Button::Pause);
        }
        for (label, step) in [("−1", -1), ("+1", 1)] {
            if ui.button(label).clicked() {
                session.scrub(place.saturating_add_signed(step));
            }
        }
        let slider = ui.add(Slider::new(&mut place, 0..=last).smart_aim(false).show_value(false));
        if slider.changed() {
            session.scrub(place);
        }
    });
}

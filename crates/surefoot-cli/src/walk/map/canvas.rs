//! Pixels, a few soft-edged marks, and lettering.

use anyhow::Result;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use surefoot::math::clamp;

pub type Color = [u8; 3];
/// From the top left corner, in pixels.
pub type Pixel = [f64; 2];

pub fn mix(from: Color, to: Color, share: f64) -> Color {
    [0, 1, 2].map(|i| (f64::from(from[i]) + (f64::from(to[i]) - f64::from(from[i])) * share + 0.5) as u8)
}

#[derive(Clone, Copy)]
pub struct Font(FontWeight, RasterHeight);

impl Font {
    pub const PLAIN: Self = Self(FontWeight::Regular, RasterHeight::Size20);
    pub const BOLD: Self = Self(FontWeight::Bold, RasterHeight::Size20);
    pub const TITLE: Self = Self(FontWeight::Bold, RasterHeight::Size32);

    pub fn width(self, text: &str) -> f64 {
        (text.chars().count() * get_raster_width(self.0, self.1)) as f64
    }
}

pub struct Canvas {
    width: usize,
    pixels: Vec<Color>,
}

impl Canvas {
    pub fn new([width, height]: [usize; 2], color: Color) -> Self {
        Self { width, pixels: vec![color; width * height] }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub fn blend(&mut self, [x, y]: Pixel, color: Color, cover: f64) {
        if (0.0..self.width as f64).contains(&x) && (0.0..self.height() as f64).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = mix(*pixel, color, clamp(cover, 0.0, 1.0));
        }
    }

    pub fn rectangle(&mut self, [left, top]: Pixel, [width, height]: Pixel, color: Color) {
        for y in 0..height as u32 {
            for x in 0..width as u32 {
                self.blend([left + f64::from(x), top + f64::from(y)], color, 1.0);
            }
        }
    }

    pub fn disc(&mut self, [x, y]: Pixel, radius: f64, color: Color) {
        let reach = radius as i32 + 2;
        for row in -reach..=reach {
            for column in -reach..=reach {
                let pixel = [x.floor() + f64::from(column), y.floor() + f64::from(row)];
                let distance = distance([pixel[0] + 0.5, pixel[1] + 0.5], [x, y]);
                self.blend(pixel, color, radius + 0.5 - distance);
            }
        }
    }

    /// Starts at `left`, with `middle` halfway up the letters. What the font lacks becomes a question mark.
    pub fn text(&mut self, [mut left, middle]: Pixel, text: &str, font: Font, color: Color) {
        let glyph = |letter| get_raster(letter, font.0, font.1);
        for glyph in text.chars().filter_map(|letter| glyph(letter).or_else(|| glyph('?'))) {
            let top = middle - 0.5 * glyph.height() as f64;
            for (y, row) in glyph.rows().enumerate() {
                for (x, &cover) in row.iter().enumerate() {
                    self.blend([left + x as f64, top + y as f64], color, f64::from(cover) / 255.0);
                }
            }
            left += glyph.width() as f64;
        }
    }

    pub fn centered_text(&mut self, [x, y]: Pixel, text: &str, font: Font, color: Color) {
        self.text([x - 0.5 * font.width(text), y], text, font, color);
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

pub fn distance(a: Pixel, b: Pixel) -> f64 {
    let [x, y] = [a[0] - b[0], a[1] - b[1]];
    (x * x + y * y).sqrt()
}

//! The key to a picture's colours, in rows beneath it.

use crate::axes::{LABEL_SIZE, draw_frame, numeral};
use crate::color::{Color, MUTED, RULE};
use crate::{Anchor, Area, Bitmap, Pen, Picture, Text};

const BAR_WIDTH: f32 = 132.0;

pub enum LegendKey {
    Swatch(Color, String),
    Dot(Color, String),
    Line(Pen, String),
    /// A name, the least and the largest number, and the colours from one to the other, evenly spaced.
    Bar(String, [i128; 2], Vec<Color>),
}

impl LegendKey {
    pub fn swatch(color: Color, label: &str) -> Self {
        Self::Swatch(color, label.to_owned())
    }

    pub fn bar(name: &str, [least, most]: [i128; 2], color_of: impl Fn(i128) -> Color) -> Self {
        if least == most {
            return Self::Swatch(color_of(least), format!("{name} {}", numeral(least)));
        }
        let steps = (most - least).min(63);
        let colors = (0..=steps).map(|step| color_of(least + (most - least) * step / steps)).collect();
        Self::Bar(name.to_owned(), [least, most], colors)
    }

    /// The words before the sample, its width, and the words after it.
    fn parts(&self) -> (String, f32, String) {
        match self {
            Self::Swatch(_, label) | Self::Dot(_, label) => (String::new(), 11.0, label.clone()),
            Self::Line(_, label) => (String::new(), 20.0, label.clone()),
            Self::Bar(name, ends, _) => (format!("{name}\u{2002}{}", numeral(ends[0])), BAR_WIDTH, numeral(ends[1])),
        }
    }

    fn draw_sample(&self, picture: &mut Picture, area: Area) {
        let [_, y] = area.centre();
        match self {
            Self::Swatch(color, _) => picture.rectangle(area, 2.0, Some(*color), Some(Pen::new(RULE, 0.6))),
            Self::Dot(color, _) => picture.dots(vec![area.centre()], 3.5, *color),
            Self::Line(pen, _) => picture.line(&[[area.left, y], [area.right(), y]], *pen),
            Self::Bar(.., colors) => {
                picture.image(area, Bitmap { width: colors.len(), height: 1, pixels: colors.clone() });
                draw_frame(picture, area);
            }
        }
    }
}

/// Sets the keys side by side below what is drawn, from `left`, in as many rows as they need.
pub fn draw_legend(picture: &mut Picture, keys: &[LegendKey], left: f32) {
    const GAP: f32 = 6.0;
    let right = picture.drawn.right().max(left + 280.0);
    let (mut x, mut y) = (left, picture.drawn.bottom() + 20.0);
    for key in keys {
        let (before, sample, after) = key.parts();
        let lead = if before.is_empty() { 0.0 } else { picture.width_of(&before, LABEL_SIZE) + GAP };
        let width = lead + sample + GAP + picture.width_of(&after, LABEL_SIZE);
        if x > left && x + width > right {
            (x, y) = (left, y + 20.0);
        }
        key.draw_sample(picture, Area::new(x + lead, y - 5.5, sample, 11.0));
        for (words, at) in [(before, x), (after, x + lead + sample + GAP)] {
            if !words.is_empty() {
                picture.text(Text::new(words, [at, y], LABEL_SIZE, Anchor::Start).color(MUTED));
            }
        }
        x += width + 18.0;
    }
}

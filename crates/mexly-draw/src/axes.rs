//! Axes with round ticks.

use crate::color::{FAINT, MUTED, RULE};
use crate::{Anchor, Area, Pen, Picture, Text};

pub const LABEL_SIZE: f32 = 11.0;

pub struct Tick {
    /// How far along the axis, from 0 to 1.
    pub share: f32,
    pub label: String,
}

/// The ticks of one side of a chart. Shares run from the left, or from the bottom.
pub struct Ruler {
    pub name: String,
    pub ticks: Vec<Tick>,
}

/// At most `most` multiples of a round step, from `first` to `last`.
pub fn round_numbers(first: i128, last: i128, most: usize) -> impl Iterator<Item = i128> {
    let steps = (0..38).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
    let step = steps.into_iter().find(|step| (last - first) / step < most.max(2) as i128).unwrap_or(i128::MAX);
    (-(-first).div_euclid(step)..=last.div_euclid(step)).map(move |multiple| multiple * step)
}

/// Long numbers in groups of three digits, with a true minus sign.
pub fn numeral(number: i128) -> String {
    let mut digits = number.unsigned_abs().to_string();
    let groups = if digits.len() > 4 { (digits.len() - 1) / 3 } else { 0 };
    (1..=groups).for_each(|group| digits.insert(digits.len() + 1 - 4 * group, ' '));
    let sign = if number < 0 { "−" } else { "" };
    sign.to_owned() + &digits.replace(' ', "\u{202f}")
}

/// Round numbers from `first` to `last`, as many as have room along an axis of `length`.
pub fn fitting_numbers([first, last]: [i128; 2], length: f32, is_horizontal: bool) -> impl Iterator<Item = i128> {
    let widest = numeral(first).chars().count().max(numeral(last).chars().count()) as f32;
    let snug = if is_horizontal { 7.0 * widest + 8.0 } else { 18.0 };
    let pitch = if (last - first + 1) as f32 * snug <= length { snug } else { (snug + 16.0).max(length / 11.5) };
    round_numbers(first, last, (length / pitch) as usize)
}

/// A tick for each of the [`fitting_numbers`].
pub fn integer_ticks(ends: [i128; 2], length: f32, is_horizontal: bool, share: impl Fn(i128) -> f32) -> Vec<Tick> {
    let tick = |number| Tick { share: share(number), label: numeral(number) };
    fitting_numbers(ends, length, is_horizontal).map(tick).collect()
}

impl Ruler {
    pub fn new(name: &str, ticks: Vec<Tick>) -> Self {
        Self { name: name.to_owned(), ticks }
    }

    fn name_text(&self, at: [f32; 2], anchor: Anchor) -> Text {
        Text { italic: self.name.chars().count() <= 2, ..Text::new(Text::shorten(&self.name, 40), at, 13.0, anchor) }
    }

    pub fn draw_below(&self, picture: &mut Picture, area: Area) {
        for tick in &self.ticks {
            let (x, y) = (area.left + tick.share * area.width, area.bottom());
            picture.line(&[[x, y], [x, y + 4.0]], Pen::new(MUTED, 0.8));
            picture.text(Text::new(&tick.label, [x, y + 14.0], LABEL_SIZE, Anchor::Middle).color(MUTED));
        }
        if !self.name.is_empty() {
            picture.text(self.name_text([area.centre()[0], area.bottom() + 33.0], Anchor::Middle));
        }
    }

    pub fn draw_beside(&self, picture: &mut Picture, area: Area) {
        let mut widest = 0.0f32;
        for tick in &self.ticks {
            let (x, y) = (area.left, area.bottom() - tick.share * area.height);
            picture.line(&[[x - 4.0, y], [x, y]], Pen::new(MUTED, 0.8));
            picture.text(Text::new(&tick.label, [x - 8.0, y], LABEL_SIZE, Anchor::End).color(MUTED));
            widest = widest.max(picture.width_of(&tick.label, LABEL_SIZE));
        }
        let at = [area.left - widest - 19.0, area.centre()[1]];
        let upright = self.name.chars().count() > 2;
        picture.text(Text { upright, ..self.name_text(at, if upright { Anchor::Middle } else { Anchor::End }) });
    }

    /// Faint lines across the chart, at this vertical ruler's ticks.
    pub fn draw_levels(&self, picture: &mut Picture, area: Area) {
        for tick in &self.ticks {
            let y = area.bottom() - tick.share * area.height;
            picture.line(&[[area.left, y], [area.right(), y]], Pen::new(FAINT, 0.8));
        }
    }
}

/// A frame just outside `area`, which hides none of its cells.
pub fn draw_frame(picture: &mut Picture, area: Area) {
    let outside = Area::around(area.centre(), area.width + 0.8, area.height + 0.8);
    picture.rectangle(outside, 0.0, None, Some(Pen::new(RULE, 0.8)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_inside() {
        assert_eq!(round_numbers(0, 100, 6).collect::<Vec<_>>(), [0, 20, 40, 60, 80, 100]);
        assert_eq!(round_numbers(-7, 12, 5).collect::<Vec<_>>(), [-5, 0, 5, 10]);
        assert_eq!(round_numbers(3, 3, 0).collect::<Vec<_>>(), [3]);
    }

    #[test]
    fn long_numbers_are_grouped() {
        assert_eq!(numeral(1500), "1500");
        assert_eq!(numeral(-1234567).replace('\u{202f}', ","), "−1,234,567");
        assert_eq!(numeral(123456).replace('\u{202f}', ","), "123,456");
    }
}

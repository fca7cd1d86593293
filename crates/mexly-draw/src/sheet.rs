//! The size and the heading of a picture.

use mexly_context::{Error, Result};

use crate::picture::LONGEST_HEADING;
use crate::{Picture, Text};

#[derive(Debug, Clone, Copy)]
pub struct Sheet {
    /// The longer side of the chart within its axes, in CSS pixels. Text is about 12 of them high.
    pub side: u16,
    /// The same length in the pixels of a PNG. By default, a whole number of pixels to a cell.
    pub pixels: Option<u16>,
    pub has_heading: bool,
}

impl Default for Sheet {
    fn default() -> Self {
        Self { side: 560, pixels: None, has_heading: true }
    }
}

impl Sheet {
    pub fn check(self) -> Result<Self> {
        if !(100..=4000).contains(&self.side) || !(100..=8000).contains(&self.pixels.unwrap_or(100)) {
            return Err(Error::input("a picture's size must be from 100 to 8000 pixels"));
        }
        Ok(self)
    }

    /// An empty picture, for drawings that have no cells to align with pixels.
    pub fn picture(self) -> Result<Picture> {
        Ok(Picture::new(self.check()?.pixels.map_or(2.0, |pixels| f32::from(pixels) / f32::from(self.side))))
    }

    /// Describes the picture and, unless it has a caption elsewhere, heads it from `left` on.
    pub fn head(self, picture: &mut Picture, title: &str, subtitle: &str, left: f32) {
        picture.description = [title, subtitle].map(|words| Text::shorten(words, LONGEST_HEADING)).join(". ");
        if self.has_heading {
            picture.heading(title, subtitle, left);
        }
    }
}

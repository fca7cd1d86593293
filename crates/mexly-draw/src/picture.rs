//! A picture as a list of shapes. Its page grows to hold whatever is drawn.

use mexly_context::{Error, Result, wrap};
use zeno::{Command, Fill, PathBuilder};

use crate::color::{Color, INK, MUTED};
use crate::font::Font;

/// In the picture's units, which are CSS pixels, with y growing downward.
pub type Point = [f32; 2];

const MARGIN: f32 = 16.0;
const LONGEST_TEXT: usize = 110;
const LONGEST_HEADING: usize = 400;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Row by row from the top.
    pub pixels: Vec<Color>,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub color: Color,
    pub width: f32,
    pub dashed: bool,
}

/// Which point of a line of text is placed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub struct Text {
    pub(crate) words: String,
    /// The point of the baseline that `anchor` names.
    pub(crate) at: Point,
    pub(crate) size: f32,
    pub(crate) color: Color,
    pub(crate) anchor: Anchor,
    pub(crate) italic: bool,
    /// Reads from bottom to top.
    pub(crate) upright: bool,
}

/// One thing that is drawn. Later ones cover earlier ones.
pub(crate) enum Element {
    Fill(Vec<Command>, Color),
    Stroke(Vec<Command>, Pen),
    Dots { centres: Vec<Point>, radius: f32, color: Color },
    Text(Text),
    Image(Area, Bitmap),
}

/// A finished figure, which can be written as PNG or SVG.
pub struct Picture {
    pub(crate) shapes: Vec<Element>,
    /// What the picture shows, in words.
    pub description: String,
    /// PNG pixels to one unit.
    pub density: f32,
    pub(crate) font: Font,
    /// The least area that holds the origin and all that is drawn so far.
    pub(crate) drawn: Area,
}

impl Area {
    pub fn new(left: f32, top: f32, width: f32, height: f32) -> Self {
        Self { left, top, width, height }
    }

    pub fn around([x, y]: Point, width: f32, height: f32) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub fn right(self) -> f32 {
        self.left + self.width
    }

    pub fn bottom(self) -> f32 {
        self.top + self.height
    }

    pub fn centre(self) -> Point {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }
}

impl Pen {
    pub(crate) const DASHES: [f32; 2] = [4.0, 4.0];

    pub fn new(color: Color, width: f32) -> Self {
        Self { color, width, dashed: false }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

impl Anchor {
    /// How much of the text's width lies before the anchor.
    pub(crate) fn share(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}

impl Text {
    /// Text whose capitals are centred on the height of `at`.
    pub fn new(words: impl AsRef<str>, [x, y]: Point, size: f32, anchor: Anchor) -> Self {
        let (words, at) = (Self::shorten(words.as_ref(), LONGEST_TEXT), [x, y + 0.365 * size]);
        Self { words, at, size, color: INK, anchor, italic: false, upright: false }
    }

    /// At most `most` characters, all of which XML allows.
    pub fn shorten(words: &str, most: usize) -> String {
        let printable = |letter: &char| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
        let spaced = |letter: char| if letter.is_control() && letter.is_whitespace() { ' ' } else { letter };
        let mut letters: Vec<char> = words.chars().map(spaced).filter(printable).take(most + 1).collect();
        if letters.len() > most {
            letters.splice(most - 1.., ['…']);
        }
        letters.into_iter().collect()
    }

    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

impl Picture {
    /// An empty picture, with `density` pixels of a PNG to one unit.
    pub fn new(density: f32) -> Self {
        Self { shapes: Vec::new(), description: String::new(), density, font: Font::new(), drawn: Area::default() }
    }

    /// The whole page. Its edges fall on pixels, so that cells drawn from the origin do too.
    pub fn page(&self) -> Area {
        let outward = |length: f32| ((length + MARGIN) * self.density).ceil() / self.density;
        let (left, top) = (-outward(-self.drawn.left), -outward(-self.drawn.top));
        Area::new(left, top, outward(self.drawn.right()) - left, outward(self.drawn.bottom()) - top)
    }

    pub fn width_of(&self, words: &str, size: f32) -> f32 {
        self.font.width(words, size)
    }

    fn add(&mut self, extent: Area, shape: Element) {
        let (left, top) = (self.drawn.left.min(extent.left), self.drawn.top.min(extent.top));
        let (right, bottom) = (self.drawn.right().max(extent.right()), self.drawn.bottom().max(extent.bottom()));
        self.drawn = Area::new(left, top, right - left, bottom - top);
        self.shapes.push(shape);
    }

    fn extent(path: &[Command]) -> Area {
        let bounds = zeno::bounds(path, Fill::NonZero, None);
        Area::new(bounds.min.x, bounds.min.y, bounds.width(), bounds.height())
    }

    pub(crate) fn stroke(&mut self, path: Vec<Command>, pen: Pen) {
        self.add(Self::extent(&path), Element::Stroke(path, pen));
    }

    fn through(points: &[Point]) -> Vec<Command> {
        let step = |index| if index == 0 { Command::MoveTo } else { Command::LineTo };
        points.iter().enumerate().map(|(index, &point)| step(index)(point.into())).collect()
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        self.stroke(Self::through(points), pen);
    }

    pub fn polygon(&mut self, points: &[Point], color: Color) {
        let mut path = Self::through(points);
        path.close();
        self.add(Self::extent(&path), Element::Fill(path, color));
    }

    pub fn rectangle(&mut self, area: Area, corner_radius: f32, fill: Option<Color>, edge: Option<Pen>) {
        let (mut path, corner) = (Vec::new(), [area.left, area.top]);
        match corner_radius > 0.0 {
            true => path.add_round_rect(corner, area.width, area.height, corner_radius, corner_radius),
            false => path.add_rect(corner, area.width, area.height),
        };
        if let Some(color) = fill {
            self.add(Self::extent(&path), Element::Fill(path.clone(), color));
        }
        if let Some(pen) = edge {
            self.stroke(path, pen);
        }
    }

    /// The centres lie within what is already drawn.
    pub fn dots(&mut self, centres: Vec<Point>, radius: f32, color: Color) {
        self.shapes.push(Element::Dots { centres, radius, color });
    }

    pub fn image(&mut self, area: Area, bitmap: Bitmap) {
        self.add(area, Element::Image(area, bitmap));
    }

    pub fn text(&mut self, text: Text) {
        let ([x, y], width) = (text.at, self.width_of(&text.words, text.size));
        let (before, ascent) = (width * text.anchor.share(), 0.8 * text.size);
        let extent = match text.upright {
            false => Area::new(x - before, y - ascent, width, text.size),
            true => Area::new(x - ascent, y + before - width, text.size, width),
        };
        self.add(extent, Element::Text(text));
    }

    /// The memory that its bitmaps hold.
    pub(crate) fn bytes(&self) -> usize {
        let bytes =
            |shape: &Element| if let Element::Image(_, bitmap) = shape { size_of_val(&*bitmap.pixels) } else { 0 };
        self.shapes.iter().map(bytes).sum()
    }
}

/// The size and the heading of a picture.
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

    /// Describes the picture and, unless it has a caption elsewhere, heads it from `left` on, as wide as it is.
    pub fn head(self, picture: &mut Picture, title: &str, subtitle: &str, left: f32) {
        picture.description = [title, subtitle].map(|words| Text::shorten(words, LONGEST_HEADING)).join(". ");
        if !self.has_heading {
            return;
        }
        let room = (picture.drawn.right() - left).max(280.0);
        let mut y = picture.drawn.top - 4.0;
        for (words, size, pitch, color) in [(subtitle, 12.0, 17.0, MUTED), (title, 16.0, 21.0, INK)] {
            let fits = |line: &str| line.len() <= LONGEST_TEXT && picture.width_of(line, size) <= room;
            let lines = wrap(Text::shorten(words, LONGEST_HEADING).split(' '), " ", fits);
            y -= pitch * lines.len() as f32;
            for (index, line) in lines.iter().enumerate() {
                picture.text(Text::new(line, [left, y + pitch * index as f32], size, Anchor::Start).color(color));
            }
        }
    }
}

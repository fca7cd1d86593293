//! The measure and outline of text, in DejaVu Sans.

use ttf_parser::{Face, GlyphId, OutlineBuilder};
use zeno::{Command, PathBuilder, Transform};

pub struct Font(Face<'static>);

impl Font {
    pub fn new() -> Self {
        Self(Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid"))
    }

    /// Each glyph with its advance, in font units.
    fn glyphs(&self, words: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let glyphs = words.chars().map(|letter| self.0.glyph_index(letter).unwrap_or_default());
        glyphs.map(|glyph| (glyph, f32::from(self.0.glyph_hor_advance(glyph).unwrap_or(0))))
    }

    pub fn width(&self, words: &str, size: f32) -> f32 {
        self.glyphs(words).map(|(_, advance)| advance).sum::<f32>() * size / f32::from(self.0.units_per_em())
    }

    /// The outline of text whose baseline starts at the origin.
    pub fn outline(&self, words: &str, size: f32, italic: bool) -> Vec<Command> {
        let scale = size / f32::from(self.0.units_per_em());
        let slant = if italic { 0.2 * scale } else { 0.0 };
        let mut outline = Vec::new();
        let mut left = 0.0;
        for (glyph, advance) in self.glyphs(words) {
            let mut tracer = Tracer(Vec::new());
            self.0.outline_glyph(glyph, &mut tracer);
            let placed = Transform::new(scale, 0.0, slant, -scale, left, 0.0);
            outline.extend(tracer.0.iter().map(|command| command.transform(&placed)));
            left += advance * scale;
        }
        outline
    }
}

struct Tracer(Vec<Command>);

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to([x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to([x, y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to([x1, y1], [x, y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to([x1, y1], [x2, y2], [x, y]);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

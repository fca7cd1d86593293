//! Drawing that knows nothing of games: shapes, axes, legends and graphs, written as PNG or SVG.

pub mod axes;
pub mod color;
mod font;
pub mod graph;
mod layering;
pub mod legend;
mod picture;
mod png;
mod svg;

pub use picture::{Anchor, Area, Bitmap, Pen, Picture, Point, Sheet, Text};

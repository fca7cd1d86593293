//! Pictures as PNG.

use std::io::{self, Write};

use mexly_context::{Context, Error, Result};
use zeno::{Cap, Command, Fill, Join, Mask, Stroke, Style, Transform};

use crate::color::{Color, WHITE};
use crate::picture::Element;
use crate::{Area, Bitmap, Pen, Picture, Point};

impl Picture {
    pub fn to_png(&self, context: &Context) -> Result<Vec<u8>> {
        let page = self.page();
        let [width, height] = [page.width, page.height].map(|length| (length * self.density).round() as usize);
        // The pixels, the file at its largest, and one mask.
        context.check_memory(self.bytes() as u128 + width as u128 * height as u128 * 7)?;
        let mut canvas = Canvas {
            bitmap: Bitmap { width, height, pixels: vec![WHITE; width * height] },
            onto: Transform::translation(-page.left, -page.top).then_scale(self.density, self.density),
        };
        for shape in &self.shapes {
            context.check()?;
            match shape {
                Element::Fill(path, color) => canvas.paint(path, Fill::NonZero.into(), canvas.onto, *color),
                Element::Stroke(path, pen) => {
                    let mut stroke = Stroke::new(pen.width);
                    stroke.join(Join::Round).cap(Cap::Round).dash(if pen.dashed { &Pen::DASHES } else { &[] }, 0.0);
                    canvas.paint(path, stroke.into(), canvas.onto, pen.color);
                }
                Element::Dots { centres, radius, color } => {
                    centres.iter().for_each(|&centre| canvas.dot(centre, radius * self.density, *color));
                }
                Element::Text(text) => {
                    let before = self.width_of(&text.words, text.size) * text.anchor.share();
                    let [x, y] = text.at;
                    let placed = match text.upright {
                        false => Transform::translation(x - before, y),
                        true => Transform::new(0.0, -1.0, 1.0, 0.0, x, y + before),
                    };
                    let outline = self.font.outline(&text.words, text.size, text.italic);
                    canvas.paint(&outline, Fill::NonZero.into(), placed.then(&canvas.onto), text.color);
                }
                Element::Image(area, bitmap) => canvas.stretch(*area, bitmap),
            }
        }
        canvas.bitmap.to_png(context)
    }
}

impl Bitmap {
    pub(crate) fn to_png(&self, context: &Context) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Figures have few colours, and filters would only multiply them.
        encoder.set_filter(png::Filter::NoFilter);
        let failed = |error: io::Error| Error::io("encode the picture", error);
        let mut writer = encoder.write_header().map_err(|error| failed(error.into()))?;
        let mut rows = writer.stream_writer_with_size(1 << 16).map_err(|error| failed(error.into()))?;
        for row in self.pixels.chunks(self.width) {
            context.check()?;
            rows.write_all(&row.iter().flat_map(|color| color.0).collect::<Vec<u8>>()).map_err(failed)?;
        }
        rows.finish().and_then(|()| writer.finish()).map_err(|error| failed(error.into()))?;
        Ok(file)
    }
}

struct Canvas {
    bitmap: Bitmap,
    /// From the picture's units to pixels.
    onto: Transform,
}

impl Canvas {
    fn blend(&mut self, x: i32, y: i32, color: Color, coverage: f32) {
        let Bitmap { width, height, pixels } = &mut self.bitmap;
        if coverage > 0.0 && (0..*width as i32).contains(&x) && (0..*height as i32).contains(&y) {
            let pixel = &mut pixels[y as usize * *width + x as usize];
            *pixel = pixel.mix(color, coverage.min(1.0));
        }
    }

    fn paint(&mut self, path: &[Command], style: Style<'_>, onto: Transform, color: Color) {
        let (mask, place) = Mask::new(path).style(style).transform(Some(onto)).render();
        for (y, row) in (place.top..).zip(mask.chunks(place.width.max(1) as usize)) {
            for (x, &coverage) in (place.left..).zip(row).filter(|&(_, &coverage)| coverage > 0) {
                self.blend(x, y, color, f32::from(coverage) / 255.0);
            }
        }
    }

    fn dot(&mut self, centre: Point, radius: f32, color: Color) {
        let centre = self.onto.transform_point(centre.into());
        let span = |middle: f32| (middle - radius - 1.0) as i32..=(middle + radius + 1.0) as i32;
        for y in span(centre.y) {
            for x in span(centre.x) {
                let distance = (x as f32 + 0.5 - centre.x).hypot(y as f32 + 0.5 - centre.y);
                self.blend(x, y, color, radius + 0.5 - distance);
            }
        }
    }

    /// Enlarges without smoothing. A bitmap is never given fewer pixels than it has.
    fn stretch(&mut self, area: Area, image: &Bitmap) {
        let corner = |point: Point| {
            let point = self.onto.transform_point(point.into());
            [point.x, point.y].map(|pixels| pixels.round() as usize)
        };
        let ([left, top], [right, bottom]) = (corner([area.left, area.top]), corner([area.right(), area.bottom()]));
        let source = |at: usize, pixels: usize, size: usize| (2 * at + 1) * size / (2 * pixels);
        let columns: Vec<usize> = (0..right - left).map(|x| source(x, right - left, image.width)).collect();
        for y in top..bottom {
            let from = &image.pixels[source(y - top, bottom - top, image.height) * image.width..];
            let row = &mut self.bitmap.pixels[y * self.bitmap.width + left..];
            row.iter_mut().zip(&columns).for_each(|(pixel, &column)| *pixel = from[column]);
        }
    }
}

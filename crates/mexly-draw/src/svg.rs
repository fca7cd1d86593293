//! Pictures as SVG. Text stays text, so that a figure can be edited.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use mexly_context::{Context, Result};
use zeno::Command;

use crate::picture::Element;
use crate::{Area, Bitmap, Pen, Picture, Text};

/// A bitmap of up to this many pixels is written as shapes, which no viewer blurs.
const MOST_VECTOR_PIXELS: usize = 128 * 128;

impl Picture {
    pub fn to_svg(&self, context: &Context) -> Result<String> {
        // A bitmap that does not compress is held as a file, and twice in base 64.
        context.check_memory(5 * self.bytes() as u128)?;
        let Area { left, top, width, height } = self.page();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" role=\"img\" \
             width=\"{width:.2}\" height=\"{height:.2}\" viewBox=\"{left:.2} {top:.2} {width:.2} {height:.2}\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<rect {} fill=\"#fff\"/>\n",
            escape(&self.description),
            placement(self.page()),
        );
        for shape in &self.shapes {
            context.check()?;
            svg += &match shape {
                Element::Fill(path, color) => format!("<path d=\"{}\" fill=\"{color}\"/>", path_data(path)),
                Element::Stroke(path, pen) => stroke(&path_data(path), *pen),
                // A round cap on a line of almost no length is the shortest way to write a dot.
                Element::Dots { centres, radius, color } => {
                    let dots: String = centres.iter().map(|[x, y]| format!("M{x:.2} {y:.2}h.01")).collect();
                    stroke(&dots, Pen::new(*color, 2.0 * radius))
                }
                Element::Text(text) => text_element(text),
                Element::Image(area, bitmap) if bitmap.pixels.len() <= MOST_VECTOR_PIXELS => squares(*area, bitmap),
                Element::Image(area, bitmap) => format!(
                    "<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
                     style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>",
                    placement(*area),
                    BASE64_STANDARD.encode(bitmap.to_png(context)?)
                ),
            };
            svg.push('\n');
        }
        Ok(svg + "</svg>\n")
    }
}

fn escape(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn placement(Area { left, top, width, height }: Area) -> String {
    format!("x=\"{left:.2}\" y=\"{top:.2}\" width=\"{width:.2}\" height=\"{height:.2}\"")
}

fn path_data(path: &[Command]) -> String {
    let step = |verb: &str, points: &[zeno::Point]| {
        let points: Vec<String> = points.iter().map(|point| format!("{:.2} {:.2}", point.x, point.y)).collect();
        verb.to_owned() + &points.join(" ")
    };
    let steps = path.iter().map(|&command| match command {
        Command::MoveTo(to) => step("M", &[to]),
        Command::LineTo(to) => step("L", &[to]),
        Command::QuadTo(control, to) => step("Q", &[control, to]),
        Command::CurveTo(first, second, to) => step("C", &[first, second, to]),
        Command::Close => step("Z", &[]),
    });
    steps.collect()
}

fn stroke(data: &str, Pen { color, width, dashed }: Pen) -> String {
    let [on, off] = Pen::DASHES;
    let dashes = if dashed { format!(" stroke-dasharray=\"{on} {off}\"") } else { String::new() };
    format!("<path d=\"{data}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width:.2}\"{dashes}/>")
}

fn text_element(Text { words, at: [x, y], size, color, anchor, italic, upright }: &Text) -> String {
    let anchor = ["start", "middle", "end"][*anchor as usize];
    let style = if *italic { " font-style=\"italic\"" } else { "" };
    let turn = if *upright { format!(" transform=\"rotate(-90 {x:.2} {y:.2})\"") } else { String::new() };
    let look = format!("font-size=\"{size:.1}\" fill=\"{color}\" text-anchor=\"{anchor}\"{style}{turn}");
    format!("<text x=\"{x:.2}\" y=\"{y:.2}\" {look}>{}</text>", escape(words))
}

/// One path for each colour, made of the horizontal runs of that colour.
fn squares(area: Area, bitmap: &Bitmap) -> String {
    let mut paths: BTreeMap<String, String> = BTreeMap::new();
    for (y, row) in bitmap.pixels.chunks(bitmap.width).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            let length = run.len();
            *paths.entry(run[0].to_string()).or_default() += &format!("M{x} {y}h{length}v1h-{length}z");
            x += length;
        }
    }
    let paths: String = paths.iter().map(|(color, data)| format!("<path d=\"{data}\" fill=\"{color}\"/>\n")).collect();
    let (across, down) = (area.width / bitmap.width as f32, area.height / bitmap.height as f32);
    let Area { left, top, .. } = area;
    format!("<g transform=\"matrix({across} 0 0 {down} {left} {top})\" shape-rendering=\"crispEdges\">\n{paths}</g>")
}

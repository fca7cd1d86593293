//! The picture on the page, and the files that can be downloaded.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use mexly::memory::beside;
use mexly::plot::{self, ChartRequest, Frame, Sheet, View};
use mexly::rules::Rules;
use mexly::solve::table::Axis;
use mexly::table::{Bounds, Column, Format, Layout, Reading, Table, TableRequest};
use mexly::{Context, Error, Game, Result, byte_size};
use serde::Deserialize;
use serde_json::{Value, json};

const LARGEST_DOWNLOAD: u128 = 64_000_000;
/// A file is held as it is, and three times in base 64 on its way into the reply.
const COPIES_OF_A_FILE: u128 = 5;

/// The part of the game that the page shows, and how.
#[derive(Deserialize)]
struct Viewport {
    settings: Vec<String>,
    view: Option<View>,
    #[serde(default)]
    fold: String,
}

#[derive(Deserialize)]
pub struct ChartTask {
    #[serde(flatten)]
    viewport: Viewport,
    side: u16,
    pixels: u16,
}

#[derive(Deserialize)]
pub struct ExportTask {
    #[serde(flatten)]
    viewport: Viewport,
    format: FileKind,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FileKind {
    Png,
    Svg,
    Csv,
}

impl Viewport {
    fn chart(&self, game: &Game, sheet: Sheet, context: &Context) -> Result<plot::Chart> {
        let fold = Some(self.fold.trim()).filter(|fold| !fold.is_empty()).map(str::parse).transpose();
        let fold = fold.map_err(|_| Error::input("the length of a row must be a whole number"))?;
        let (bounds, view) = (Bounds::parse(game, None, &self.settings, context)?, self.view);
        plot::chart(game, &ChartRequest { bounds, view, fold, sheet, ..Default::default() }, context)
    }
}

impl ChartTask {
    pub fn perform(self, game: &Game, context: &Context) -> Result<Value> {
        let sheet = Sheet { side: self.side, pixels: Some(self.pixels), has_heading: true };
        let plot::Chart { picture, frame, view, layout, .. } = self.viewport.chart(game, sheet, context)?;
        let page = picture.page();
        let frame = frame.map(|Frame { area, runs, fold, origin_at_top }| {
            let corner = [(area.left - page.left) / page.width, (area.top - page.top) / page.height];
            let runs: Value = runs.iter().map(|run| json!({"first": run.first, "last": run.last})).collect();
            let area = [corner[0], corner[1], area.width / page.width, area.height / page.height];
            json!({"area": area, "runs": runs, "fold": fold, "origin_at_top": origin_at_top})
        });
        Ok(json!({
            "png": encoded(&picture.to_png(context)?, context)?,
            "width": page.width,
            "description": picture.description,
            "frame": frame,
            "view": view,
            "settings": game.rules().map(|rules| settings_of(rules, &layout)),
        }))
    }
}

/// The settings that cover exactly `layout`.
fn settings_of(rules: &Rules, layout: &Layout) -> Vec<String> {
    let is_run = |axis: usize| layout.runs.iter().any(|run| run.axis == axis);
    let extent = |axis: usize| match layout.region.axes[axis] {
        Axis::Range { first, last } if is_run(axis) => Some(format!("{first}..{last}")),
        Axis::Range { first, .. } => Some(first.to_string()),
        Axis::Fresh => None,
    };
    let singles = rules.coordinates.len();
    let heaps: Vec<String> = (singles..layout.names.len()).filter_map(extent).collect();
    let row = rules.row.iter().filter(|_| !heaps.is_empty()).map(|row| format!("{}={}", row.name, heaps.join(",")));
    (0..singles).filter_map(|axis| Some(format!("{}={}", layout.names[axis], extent(axis)?))).chain(row).collect()
}

fn encoded(file: &[u8], context: &Context) -> Result<String> {
    context.check_memory(COPIES_OF_A_FILE * file.len() as u128).map(|()| BASE64_STANDARD.encode(file))
}

impl ExportTask {
    pub fn perform(self, game: &Game, context: &Context) -> Result<Value> {
        let picture = || self.viewport.chart(game, Sheet::default(), context).map(|chart| chart.picture);
        let bytes = match self.format {
            FileKind::Png => picture()?.to_png(context)?,
            FileKind::Svg => picture()?.to_svg(context)?.into_bytes(),
            FileKind::Csv => {
                let column = self.viewport.view.map(Column::from).unwrap_or_default();
                let bounds = Bounds::parse(game, None, &self.viewport.settings, context)?;
                let request = TableRequest { column, ..bounds.into() };
                let room = (u128::from(context.memory_limit()) / COPIES_OF_A_FILE).min(LARGEST_DOWNLOAD);
                let mut download = Download { bytes: Vec::new(), room };
                beside(room, context, |rest| {
                    Table::new(game, &request, rest)?.write(Format::Csv, &Reading::default(), &mut download, rest)
                })?;
                download.bytes
            }
        };
        Ok(json!({"base64": encoded(&bytes, context)?}))
    }
}

/// A file in memory, of bounded size.
struct Download {
    bytes: Vec<u8>,
    room: u128,
}

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + bytes.len()) as u128 > self.room {
            let limit = byte_size(self.room);
            return Err(io::Error::other(format!("a download holds at most {limit}, and `mexly table` has no limit")));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

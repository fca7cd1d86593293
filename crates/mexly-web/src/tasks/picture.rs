//! The picture on the page, and the files that can be downloaded.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use mexly::memory::beside;
use mexly::plot::{self, Frame, Sheet, View};
use mexly::rules::Rules;
use mexly::solve::table::Axis;
use mexly::table::{self, Column, Format, Layout, Reading, Table};
use mexly::{Context, Error, Game, Result, byte_size};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::game::GameChoice;

const LARGEST_DOWNLOAD: u128 = 64_000_000;
/// A file is held as it is, and three times in base 64 on its way into the reply.
const COPIES_OF_A_FILE: u128 = 5;

#[derive(Deserialize)]
struct Board {
    game: GameChoice,
    settings: Vec<String>,
    view: Option<ViewName>,
    #[serde(default)]
    fold: String,
}

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
enum ViewName {
    Values,
    Outcomes,
    PalaceNumbers,
}

#[derive(Deserialize)]
pub struct Chart {
    #[serde(flatten)]
    board: Board,
    side: u16,
    pixels: u16,
}

#[derive(Deserialize)]
pub struct Export {
    #[serde(flatten)]
    board: Board,
    format: FileKind,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FileKind {
    Png,
    Svg,
    Csv,
}

impl Board {
    fn view(&self) -> Option<(View, Column)> {
        self.view.map(|name| match name {
            ViewName::Values => (View::Values, Column::Values),
            ViewName::Outcomes => (View::Outcomes, Column::Outcomes),
            ViewName::PalaceNumbers => (View::PalaceNumbers, Column::PalaceNumbers),
        })
    }

    fn chart(&self, game: &Game, sheet: Sheet, context: &Context) -> Result<plot::Chart> {
        let fold = Some(self.fold.trim()).filter(|fold| !fold.is_empty()).map(str::parse).transpose();
        let fold = fold.map_err(|_| Error::input("the length of a row must be a whole number"))?;
        let (settings, view) = (self.settings.clone(), self.view().map(|(view, _)| view));
        plot::chart(game, &plot::Request { settings, view, fold, sheet, ..plot::Request::default() }, context)
    }
}

impl Chart {
    pub fn perform(self, context: &Context) -> Result<Value> {
        let sheet = Sheet { side: self.side, pixels: Some(self.pixels), has_heading: true };
        let game = self.board.game.open(context)?;
        let plot::Chart { picture, frame, view, layout, .. } = self.board.chart(&game, sheet, context)?;
        let view = match view {
            View::Values => ViewName::Values,
            View::Outcomes => ViewName::Outcomes,
            View::PalaceNumbers => ViewName::PalaceNumbers,
        };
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
            "description": picture.description(),
            "frame": frame,
            "view": view,
            "settings": game.rules().map(|rules| settings_of(rules, &layout)),
        }))
    }
}

/// The settings that cover exactly `layout`.
fn settings_of(rules: &Rules, layout: &Layout) -> Vec<String> {
    let extent = |axis: usize| match layout.region.axes[axis] {
        Axis::Range { first, last } if layout.runs.iter().any(|run| run.axis == axis) => {
            Some(format!("{first}..{last}"))
        }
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

impl Export {
    pub fn perform(self, context: &Context) -> Result<Value> {
        let game = self.board.game.open(context)?;
        let picture = || self.board.chart(&game, Sheet::default(), context).map(|chart| chart.picture);
        let bytes = match self.format {
            FileKind::Png => picture()?.to_png(context)?,
            FileKind::Svg => picture()?.to_svg(context)?.into_bytes(),
            FileKind::Csv => {
                let column = self.board.view().map(|(_, column)| column).unwrap_or_default();
                let request = table::Request { settings: self.board.settings.clone(), column, ..Default::default() };
                let room = (u128::from(context.memory_limit()) / COPIES_OF_A_FILE).min(LARGEST_DOWNLOAD);
                let mut download = Download { bytes: Vec::new(), room };
                beside(room, context, |rest| {
                    Table::new(&game, &request, rest)?.write(Format::Csv, &Reading::default(), &mut download, rest)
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

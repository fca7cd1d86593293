//! The picture on the page, and the files that can be downloaded.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use mexly::plot::{self, Frame, Sheet, View};
use mexly::table::{self, Column, Format, Reading, Table};
use mexly::{Context, Error, Game, Result, byte_size};
use serde::Deserialize;
use serde_json::{Value, json};

use super::game::GameChoice;

const LARGEST_DOWNLOAD: usize = 64_000_000;

#[derive(Deserialize)]
struct Board {
    game: GameChoice,
    settings: Vec<String>,
    view: Option<ViewName>,
    #[serde(default)]
    fold: String,
}

#[derive(Deserialize, Clone, Copy)]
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
        let plot::Chart { picture, frame, .. } = self.board.chart(&self.board.game.open(context)?, sheet, context)?;
        let page = picture.page();
        let frame = frame.map(|Frame { area, runs, fold, origin_at_top }| {
            let corner = [(area.left - page.left) / page.width, (area.top - page.top) / page.height];
            let runs: Value = runs.iter().map(|run| json!({"first": run.first, "last": run.last})).collect();
            let area = [corner[0], corner[1], area.width / page.width, area.height / page.height];
            json!({"area": area, "runs": runs, "fold": fold, "origin_at_top": origin_at_top})
        });
        let png = BASE64_STANDARD.encode(picture.to_png(context)?);
        Ok(json!({"png": png, "width": page.width, "description": picture.description(), "frame": frame}))
    }
}

impl Export {
    pub fn perform(self, context: &Context) -> Result<Value> {
        let game = self.board.game.open(context)?;
        let picture = || self.board.chart(&game, Sheet::default(), context).map(|chart| chart.picture);
        let bytes = match self.format {
            FileKind::Png => picture()?.to_png(context)?,
            FileKind::Svg => picture()?.to_svg()?.into_bytes(),
            FileKind::Csv => {
                let column = self.board.view().map(|(_, column)| column).unwrap_or_default();
                let request = table::Request { settings: self.board.settings.clone(), column, ..Default::default() };
                let mut download = Download(Vec::new());
                Table::new(&game, &request, context)?.write(
                    Format::Csv,
                    &Reading::default(),
                    &mut download,
                    context,
                )?;
                download.0
            }
        };
        Ok(json!({"base64": BASE64_STANDARD.encode(bytes)}))
    }
}

/// A file in memory, of bounded size.
struct Download(Vec<u8>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > LARGEST_DOWNLOAD {
            let limit = byte_size(LARGEST_DOWNLOAD as u128);
            return Err(io::Error::other(format!("a download holds at most {limit}, and `mexly table` has no limit")));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

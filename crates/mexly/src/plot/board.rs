//! A table as a board of coloured cells, in one panel or one for each layer.

use mexly_context::{Cause, Context, Error, Result};

use super::difference::SecondBoard;
use super::geometry::{Bins, Geometry, Projection, Sample};
use super::marks::{Mark, MarkSource};
use super::scheme::ColorScheme;
use super::{Chart, ChartRequest, Frame, View, share_of, title};
use crate::memory::{beside, scaled};
use crate::table::{Layout, RunningAxis};
use mexly_draw::axes::{LABEL_SIZE, Ruler, Tick, draw_frame, fitting_numbers, integer_ticks, numeral};
use mexly_draw::color::{MUTED, WHITE};
use mexly_draw::legend::draw_legend;
use mexly_draw::{Anchor, Area, Bitmap, Pen, Picture, Point, Text};

/// The least size of a cell that has lines around it, and of one that has a label.
const RULED_CELL: f32 = 9.0;
const LABELLED_CELL: f32 = 16.0;
/// P-positions smaller than this are drawn as dots of this size, if they are few enough to stay apart.
const DOT: f32 = 2.4;
const MOST_DOTS: usize = 20_000;

/// A board on its way from cells to pixels.
struct BoardPainter<'a> {
    source: &'a MarkSource<'a>,
    other: Option<&'a SecondBoard<'a>>,
    projection: &'a Projection,
    geometry: &'a Geometry,
    scheme: ColorScheme,
    bins: Bins<'a>,
    /// For each bin, or empty if cells are too small for labels.
    labels: Vec<String>,
    origin_at_top: bool,
}

/// `None` if a cell lacks the number that the view needs.
pub fn draw(source: &MarkSource<'_>, request: &ChartRequest, context: &Context) -> Result<Option<Chart>> {
    let (game, view, layout) = (source.game, source.view, &mut source.layout.clone());
    let other = request.versus.as_ref().map(|versus| SecondBoard::align(game, versus, layout)).transpose()?;
    let (other, projection) = (other.as_ref(), &Projection::new(layout, request.fold)?);
    let source = &MarkSource { layout, ..*source };
    let captions = projection.captions(layout);
    let geometry = &Geometry::new(projection.counts(layout), captions.len(), request.sheet);
    let fold = if let Projection::Folded { width, .. } = projection { Some(*width) } else { None };
    let scheme = ColorScheme::new(view, game.ruleset().conventions(), other.is_some(), source.condition.is_some());
    let (bins, labels) = (Bins::new(geometry, context)?, Vec::new());
    let origin_at_top = (fold.is_some() || view == View::PalaceNumbers) != request.flip;
    let mut board = BoardPainter { source, other, projection, geometry, scheme, bins, labels, origin_at_top };
    if !beside(board.bins.bytes(), context, |context| board.fill(context))? {
        return Ok(None);
    }

    let mut picture = Picture::new(geometry.density);
    let [across, mut up] = rulers(layout, projection, geometry);
    up.ticks.iter_mut().filter(|_| origin_at_top).for_each(|tick| tick.share = 1.0 - tick.share);
    let has_dots = (view != View::PalaceNumbers || geometry.is_scaled_down())
        && geometry.bin_size()[0].max(geometry.bin_size()[1]) < DOT
        && board.bins.losing_bins() as f32 * DOT * DOT
            < 0.12 * geometry.size[0] * geometry.size[1] * captions.len() as f32
        && board.bins.losing_bins() <= MOST_DOTS;
    for (panel, caption) in captions.iter().enumerate() {
        let area = geometry.area(panel);
        board.draw_panel(&mut picture, panel, has_dots, context)?;
        if !caption.is_empty() {
            picture.text(Text::new(caption, [area.left, area.top - 10.0], LABEL_SIZE, Anchor::Start).color(MUTED));
        }
        if panel % geometry.panels_across == 0 {
            up.draw_beside(&mut picture, area);
        }
        if panel + geometry.panels_across >= captions.len() {
            across.draw_below(&mut picture, area);
        }
    }
    draw_legend(&mut picture, &board.scheme.legend(), 0.0);
    request.sheet.head(&mut picture, &title(game, Some(layout)), &subtitle(&board), 0.0);
    let frame = Frame { area: geometry.area(0), runs: layout.runs.clone(), fold, origin_at_top };
    let frame = (layout.runs.len() <= 2).then_some(frame);
    Ok(Some(Chart { picture, view, layout: layout.clone(), frame, unknown: board.scheme.unknown }))
}

impl BoardPainter<'_> {
    /// Computes the table. Returns false if a cell lacks the number that the view needs.
    fn fill(&mut self, context: &Context) -> Result<bool> {
        let Self { source, other, projection, geometry, ref mut scheme, ref mut bins, ref mut labels, .. } = *self;
        let runs = &source.layout.runs;
        if other.is_none() && geometry.bin_size().iter().all(|&size| size >= LABELLED_CELL) {
            labels.resize(geometry.panels * geometry.bins[0] * geometry.bins[1], String::new());
        }
        let mut lacks_number = false;
        let mut add = |numbers: &[u64], mark: Mark, second: Option<Mark>| {
            let is_outcome = |mark| matches!(mark, Mark::Outcome(_));
            if source.view != View::Outcomes && (is_outcome(mark) || second.is_some_and(is_outcome)) {
                lacks_number = true;
                return Err(Error::limit(Cause::Cancelled));
            }
            let sample = match second {
                Some(second) => scheme.contrast(mark, second),
                None => scheme.sample(mark),
            };
            let (panel, place) = projection.place(runs, numbers);
            if let Some(label) = labels.get_mut(bins.add(panel, place, sample)) {
                *label = scheme.label(mark);
            }
            Ok(())
        };
        let streamed = match other {
            Some(other) => scaled(2, context, |half| other.for_each_pair(source, half, |at, a, b| add(at, a, Some(b)))),
            None => source.for_each(true, context, |numbers, mark| add(numbers, mark, None)),
        };
        if lacks_number {
            return Ok(false);
        }
        streamed?;
        if let Projection::Folded { run, width } = *projection {
            let before = (0..run.first % width).map(|column| [column, 0]);
            let after = (run.last % width + 1..width).map(|column| [column, geometry.cells[1] - 1]);
            let mut ticker = context.ticker();
            for place in before.chain(after) {
                ticker.tick()?;
                bins.add(0, place, Sample::Absent);
            }
        }
        Ok(true)
    }

    fn draw_panel(&self, picture: &mut Picture, panel: usize, has_dots: bool, context: &Context) -> Result<()> {
        let (area, [width, height]) = (self.geometry.area(panel), self.geometry.bins);
        let [across, down] = self.geometry.bin_size();
        let longest_label = self.labels.iter().map(|label| picture.width_of(label, 1.0)).fold(0.0, f32::max);
        let label_size = (0.45 * down).min(0.8 * across / longest_label).min(13.0);
        let mut pixels = Vec::with_capacity(width * height);
        let (mut dots, mut labels): (Vec<Point>, Vec<Text>) = (Vec::new(), Vec::new());
        let mut ticker = context.ticker();
        for (line, column) in (0..height).flat_map(|line| (0..width).map(move |column| (line, column))) {
            ticker.tick()?;
            let place = [column, if self.origin_at_top { line } else { height - 1 - line }];
            let centre = [area.left + (column as f32 + 0.5) * across, area.top + (line as f32 + 0.5) * down];
            let blend = self.bins.blend(panel, place);
            let color = self.scheme.color(&blend);
            pixels.push(color);
            dots.extend((has_dots && blend.losing > 0.0).then_some(centre));
            let label = self.labels.get(self.bins.index(panel, place));
            if let Some(label) = label.filter(|label| !label.is_empty() && label_size >= 6.5) {
                labels.push(Text::new(label, centre, label_size, Anchor::Middle).color(color.contrasting()));
            }
        }
        picture.image(area, Bitmap { width, height, pixels });
        if across.min(down) >= RULED_CELL {
            draw_rules(picture, area, [width, height]);
        }
        draw_frame(picture, area);
        if has_dots {
            picture.dots(dots, DOT / 2.0, self.scheme.losing_color());
        }
        labels.into_iter().for_each(|label| picture.text(label));
        Ok(())
    }
}

fn draw_rules(picture: &mut Picture, area: Area, [columns, rows]: [usize; 2]) {
    let pen = Pen::new(WHITE, 0.9);
    for x in (1..columns).map(|column| area.left + area.width * column as f32 / columns as f32) {
        picture.line(&[[x, area.top], [x, area.bottom()]], pen);
    }
    for y in (1..rows).map(|row| area.top + area.height * row as f32 / rows as f32) {
        picture.line(&[[area.left, y], [area.right(), y]], pen);
    }
}

fn rulers(layout: &Layout, projection: &Projection, geometry: &Geometry) -> [Ruler; 2] {
    let ruler = |name: &str, run: RunningAxis, axis: usize| {
        let ends = [run.first, run.last].map(i128::from);
        Ruler::new(name, integer_ticks(ends, geometry.size[axis], axis == 0, |number| share_of(run, number)))
    };
    let along = |run, axis| ruler(layout.name_of(run), run, axis);
    match *projection {
        Projection::Plane { sides, .. } => [0, 1].map(|axis| along(layout.runs[sides[axis]], axis)),
        Projection::Folded { run, width } => {
            let name = layout.name_of(run);
            let rows = RunningAxis { first: run.first / width, last: run.last / width, ..run };
            let ends = [rows.first, rows.last].map(i128::from);
            let tick = |row| Tick { share: share_of(rows, row), label: numeral(row * i128::from(width)) };
            let down = Ruler::new(name, fitting_numbers(ends, geometry.size[1], false).map(tick).collect());
            [ruler(&format!("{name} mod {width}"), RunningAxis { first: 0, last: width - 1, ..run }, 0), down]
        }
    }
}

fn subtitle(board: &BoardPainter<'_>) -> String {
    let (subject, panels) = (board.source.with_condition(&board.scheme.subject()), board.geometry.panels);
    let mut subtitle = match board.projection {
        Projection::Folded { width, .. } => format!("{subject}, in rows of {width}"),
        Projection::Plane { is_cut: true, .. } => format!("{subject}, in the first {panels} layers"),
        Projection::Plane { .. } => subject,
    };
    if let Some(other) = board.other {
        subtitle += &format!(". Compared with {}", title(other.game, None));
        if other.shift.iter().any(|&shift| shift != 0) {
            let shift: Vec<String> = other.shift.iter().map(|&shift| numeral(shift.into())).collect();
            subtitle += &format!(", moved by ({})", shift.join(", "));
        }
    }
    if board.geometry.is_scaled_down() {
        let [across, up] = board.geometry.block;
        subtitle += &format!(". Each point stands for {across} × {up} positions");
    }
    subtitle
}

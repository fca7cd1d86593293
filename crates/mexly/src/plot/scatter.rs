//! The values of a one-heap game, as a point for each heap.

use mexly_context::{Cause, Context, Error, Result};

use super::marks::{Mark, MarkSource};
use super::scheme::LOSES;
use super::{Chart, ChartRequest, Frame, View, share_of, title};
use crate::memory::beside;
use mexly_draw::axes::{Ruler, draw_frame, integer_ticks};
use mexly_draw::color::{BLUE, Color, VERMILION, WHITE};
use mexly_draw::legend::{LegendKey, draw_legend};
use mexly_draw::{Area, Bitmap, Picture, Point};

/// Past this many points a series is drawn as pixels.
const MOST_DOTS: usize = 12_000;
/// A column keeps at most about this many values, which is finer than a picture can show.
const LEVELS: i128 = 4096;

/// For each column of the picture, the different values in it.
struct Series(Vec<Vec<i128>>);

impl Series {
    fn add(&mut self, column: usize, value: i128) {
        self.0[column].push(value);
        if self.0[column].len() >= 4 * LEVELS as usize {
            self.thin(column);
        }
    }

    /// Drops values that would fall on the same pixel as another. The least and the largest stay.
    fn thin(&mut self, column: usize) {
        let values = &mut self.0[column];
        values.sort_unstable();
        if let (Some(&least), Some(&most)) = (values.first(), values.last()) {
            let step = (most - least) / LEVELS + 1;
            values.dedup_by_key(|value| if *value == most { -1 } else { (*value - least) / step });
            values.shrink_to_fit();
        }
    }

    fn points(&self) -> impl Iterator<Item = (usize, i128)> + Clone {
        self.0.iter().enumerate().flat_map(|(column, values)| values.iter().map(move |&value| (column, value)))
    }
}

/// `None` if a heap has no value.
pub fn draw(source: &MarkSource<'_>, request: &ChartRequest, context: &Context) -> Result<Option<Chart>> {
    let MarkSource { game, layout, view, .. } = *source;
    let (run, sheet) = (layout.runs[0], request.sheet);
    let mut picture = sheet.picture()?;
    let area = Area::new(0.0, 0.0, sheet.side.into(), (0.55 * f32::from(sheet.side)).round());
    let pixels = [area.width, area.height].map(|length| (length * picture.density).round() as usize);
    let columns = run.count().min(pixels[0] as u128) as usize;
    let Some(series) = gather(source, columns, context)? else { return Ok(None) };

    let values = series.iter().flat_map(Series::points).map(|(_, value)| value);
    let [least, most] = [values.clone().min().unwrap_or(0).min(0), values.max().unwrap_or(0).max(1)];
    let height_share = |value: i128| (0.04 + 0.92 * (value - least) as f64 / (most - least) as f64) as f32;
    let has_grundy_values = game.ruleset().conventions().has_grundy_values();
    let (subject, name, meanings) = match view {
        View::PalaceNumbers => ("How many options are P-positions", "palace number", ["P-options", ""]),
        _ if has_grundy_values => ("Grundy values", "value", ["player to move wins (N)", LOSES]),
        _ => ("Stops: the result of best play", "Left's lead", ["Left starts", "Right starts"]),
    };
    let up = Ruler::new(name, integer_ticks([least, most], area.height, false, height_share));
    let ends = [run.first, run.last].map(i128::from);
    let across = Ruler::new(layout.name_of(run), integer_ticks(ends, area.width, true, |heap| share_of(run, heap)));

    let place = |(column, value): (usize, i128)| -> Point {
        [area.width * (column as f32 + 0.5) / columns as f32, area.height * (1.0 - height_share(value))]
    };
    let colors = [BLUE, VERMILION];
    let (dense, sparse): (Vec<_>, Vec<_>) =
        series.iter().zip(colors).partition(|(series, _)| series.points().count() > MOST_DOTS);
    if dense.is_empty() {
        up.draw_levels(&mut picture, area);
    } else {
        let held: usize = series.iter().map(|series| series.points().count() * size_of::<i128>()).sum();
        context.check_memory((held + pixels[0] * pixels[1] * size_of::<Color>()) as u128)?;
        let points = dense.iter().flat_map(|&(series, color)| series.points().map(move |point| (place(point), color)));
        draw_cloud(&mut picture, area, pixels, points);
    }
    draw_frame(&mut picture, area);
    let radius = (area.width.sqrt() / (run.count() as f32).powf(0.38)).clamp(0.9, 4.0);
    for (series, color) in sparse {
        // The second series is drawn smaller, so that both show where they coincide.
        let is_on_top = color == colors[1] && !has_grundy_values;
        picture.dots(series.points().map(place).collect(), if is_on_top { 0.65 * radius } else { radius }, color);
    }
    across.draw_below(&mut picture, area);
    up.draw_beside(&mut picture, area);
    let used = (0..2).filter(|&index| series[index].points().next().is_some());
    let keys: Vec<LegendKey> = used.map(|index| LegendKey::Dot(colors[index], meanings[index].to_owned())).collect();
    draw_legend(&mut picture, &keys, 0.0);
    sheet.head(&mut picture, &title(game, Some(layout)), &source.with_condition(subject), 0.0);
    let frame = Frame { area, runs: vec![run], fold: None, origin_at_top: false };
    Ok(Some(Chart { picture, view, layout: layout.clone(), frame: Some(frame), unknown: 0 }))
}

/// The positive Grundy values and the zeros, or the stops when Left starts and when Right does.
fn gather(source: &MarkSource<'_>, columns: usize, context: &Context) -> Result<Option<[Series; 2]>> {
    let run = source.layout.runs[0];
    let mut series = [(); 2].map(|()| Series(vec![Vec::new(); columns]));
    let (mut column, mut lacks_value) = (0, false);
    // The points may take a quarter of the memory, and the table has the rest.
    let most = 2 * run.count().min(columns as u128 * (LEVELS as u128 + 1)) * size_of::<i128>() as u128;
    let (room, mut held) = (most.min(u128::from(context.memory_limit()) / 4), 0);
    let add = |numbers: &[u64], mark| {
        if u128::from(numbers[0] - run.first) * columns as u128 >= (column as u128 + 1) * run.count() {
            series.iter_mut().for_each(|series| series.thin(column));
            held += series.iter().map(|series| size_of_val(&*series.0[column]) as u128).sum::<u128>();
            context.check_memory(4 * held)?;
            column += 1;
        }
        match mark {
            Mark::Absent => {}
            Mark::Grundy(value) => series[usize::from(value == 0)].add(column, value.into()),
            Mark::Surplus(surplus) => series[0].add(column, i128::from(surplus) + source.threshold()),
            Mark::Stops(stops) => series.iter_mut().zip(stops.0).for_each(|(own, stop)| own.add(column, stop.into())),
            Mark::Outcome(_) => lacks_value = true,
        }
        if lacks_value { Err(Error::limit(Cause::Cancelled)) } else { Ok(()) }
    };
    let streamed = beside(room, context, |context| source.for_each(false, context, add));
    series.iter_mut().for_each(|series| series.thin(column));
    if lacks_value { Ok(None) } else { streamed.map(|()| Some(series)) }
}

/// Each point darkens a few pixels, so that crowded places show as darker.
fn draw_cloud(picture: &mut Picture, area: Area, size: [usize; 2], points: impl Iterator<Item = (Point, Color)>) {
    let [width, height] = size;
    let mut pixels = vec![WHITE; width * height];
    for ([x, y], color) in points {
        let [x, y] = [x, y].map(|length| (length * picture.density) as usize);
        for (x, y, strength) in [(x, y, 0.7), (x + 1, y, 0.3), (x, y + 1, 0.55), (x + 1, y + 1, 0.3)] {
            if x < width && y < height {
                pixels[y * width + x] = pixels[y * width + x].mix(color, strength);
            }
        }
    }
    picture.image(area, Bitmap { width, height, pixels });
}

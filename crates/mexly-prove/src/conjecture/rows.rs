//! Guesses a formula for any number of heaps. It is fitted to short rows through a few totals of their heaps, and must
//! then hold for longer ones.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use hashbrown::HashMap;
use mexly_check::ProvedQuantity;
use mexly_context::{Context, Error, Result, Work};
use mexly_rules::Rules;

use super::guess::GuessedFormula;
use crate::fit::{Data, Depth, Fitted, Vocabulary, free_index};

const FITTED_LENGTHS: RangeInclusive<usize> = 1..=4;
const TESTED_LENGTHS: RangeInclusive<usize> = 5..=6;
/// The most totals that a formula mentions, and so many are tried as its first.
const MOST_TOTALS: usize = 4;
const FIRST_TOTALS: usize = 6;
const LARGEST_SMALL_MODULUS: i32 = 6;
/// For one total at one position: to work it out, and to judge it.
const WORK_PER_TOTAL: u64 = 40;

type ReadHeap = dyn Fn(&[i32], usize) -> i32;
type Fold = fn(i32, i32) -> i32;
/// Of a place and the row's length.
type PlaceFilter = fn(usize, usize) -> bool;
type HeapTest = fn(&[i32], i32) -> bool;

/// A position's other coordinates, its heaps, and its label.
struct Row {
    singles: Vec<i32>,
    heaps: Vec<i32>,
    label: i32,
}

/// A number that is made from a position, with its formula.
struct Total {
    text: String,
    of: Box<dyn Fn(&Row) -> i32>,
}

/// A number that is made from the heap at some place, from 0. Its text has `@` for that heap, and `#` for its place.
#[derive(Clone)]
struct Reading {
    text: String,
    of: Rc<ReadHeap>,
}

/// `table` solves the positions with so many heaps.
pub fn guess(
    rules: &Rules,
    vocabulary: &Vocabulary,
    about: ProvedQuantity,
    depth: Depth,
    table: &mut dyn FnMut(usize, Depth) -> Result<Data>,
    context: &Context,
) -> Result<Option<GuessedFormula>> {
    let singles = rules.coordinates.len();
    let mut solved = |lengths: RangeInclusive<usize>, depth| {
        let mut rows = Vec::new();
        for length in lengths {
            let data = match table(length, depth) {
                // The rules may have no meaning for rows of this length.
                Err(Error::Input(_)) => continue,
                data => data?,
            };
            let row = |at: usize| (data.point(at), data.labels[at]);
            let split = |(point, label): (Vec<i32>, i32)| Row {
                singles: point[..singles].into(),
                heaps: point[singles..].into(),
                label,
            };
            rows.extend((0..data.count()).map(row).map(split));
        }
        Result::<_>::Ok(rows)
    };
    let (short, totals) = (solved(FITTED_LENGTHS, Depth::QUICK)?, totals(rules, vocabulary));
    let mut long = None;
    for chosen in deciding_totals(&totals, &short, context)? {
        let names = chosen.iter().map(|total| total.text.clone()).collect();
        let vocabulary = Vocabulary { names, has_heaps: false, ..vocabulary.clone() };
        let Some(formula) = Fitted::find(&vocabulary, &data_of(&chosen, &short), about, depth, context)? else {
            continue;
        };
        let long = match &mut long {
            Some(rows) => rows,
            none => none.insert(solved(TESTED_LENGTHS, depth)?),
        };
        if formula.fits(&data_of(&chosen, long)) {
            let evidence = lengths(&short).zip(lengths(long)).map(|(fitted, tested)| {
                format!(
                    "The formula was fitted to rows of {fitted} heaps, and also holds in {} positions with {tested}.",
                    long.len()
                )
            });
            let (formula, is_vacuous) = (vocabulary.formula(&formula), short.iter().all(|row| row.label == 0));
            return Ok(Some(GuessedFormula { formula, is_beyond_automata: true, is_vacuous, evidence }));
        }
    }
    Ok(None)
}

/// The least and the greatest number of heaps, in words.
fn lengths(rows: &[Row]) -> Option<String> {
    let (first, last) = (rows.first()?.heaps.len(), rows.last()?.heaps.len());
    Some(if first == last { first.to_string() } else { format!("{first} to {last}") })
}

/// Positions with the same totals and label are one point.
fn data_of(totals: &[&Total], rows: &[Row]) -> Data {
    let point = |row: &Row| (Vec::from_iter(totals.iter().map(|total| (total.of)(row).into())), row.label.into());
    Data::new(totals.len(), BTreeSet::<(Vec<i64>, i64)>::from_iter(rows.iter().map(point)))
}

/// Short lists of totals that decide every label. Each is built up by the total that leaves the least doubt.
fn deciding_totals<'t>(totals: &'t [Total], rows: &[Row], context: &Context) -> Result<Vec<Vec<&'t Total>>> {
    let columns = Vec::from_iter(totals.iter().map(|total| Vec::from_iter(rows.iter().map(&total.of))));
    let ranked = |classes: &[Vec<usize>]| {
        context.count(Work(WORK_PER_TOTAL * (totals.len() * classes.iter().map(Vec::len).sum::<usize>()) as u64));
        context.check()?;
        let left = |column| split(classes, column).iter().map(|class| doubt(class, rows)).sum::<usize>();
        let mut ranked = Vec::from_iter(columns.iter().enumerate().map(|(at, column)| (left(column), at)));
        ranked.sort_unstable();
        ranked.dedup_by_key(|pair| pair.0);
        Result::<_>::Ok(Vec::from_iter(ranked.into_iter().map(|pair| pair.1)))
    };
    let mixed = |classes: &[Vec<usize>], total: usize| {
        let is_mixed = |class: &Vec<usize>| class.iter().any(|&at| rows[at].label != rows[class[0]].label);
        Vec::from_iter(split(classes, &columns[total]).into_iter().filter(is_mixed))
    };
    let (all, mut found) = ([Vec::from_iter(0..rows.len())], Vec::<Vec<usize>>::new());
    let plainest = (0..totals.len()).find(|&total| mixed(&all, total).is_empty());
    for first in ranked(&all)?.into_iter().take(FIRST_TOTALS).chain(plainest).filter(|_| !rows.is_empty()) {
        let (mut chosen, mut classes) = (vec![first], mixed(&all, first));
        while !classes.is_empty() && chosen.len() < MOST_TOTALS {
            let next = ranked(&classes)?[0];
            classes = mixed(&classes, next);
            chosen.push(next);
        }
        chosen.sort_unstable();
        found.extend((classes.is_empty() && !found.contains(&chosen)).then_some(chosen));
    }
    found.sort_by_key(|chosen| chosen.iter().map(|&at| totals[at].text.len()).sum::<usize>());
    Ok(found.iter().map(|chosen| chosen.iter().map(|&at| &totals[at]).collect()).collect())
}

/// Parts each class of positions by their numbers in a column.
fn split(classes: &[Vec<usize>], column: &[i32]) -> Vec<Vec<usize>> {
    let parts = |class: &Vec<usize>| {
        let mut parts = HashMap::<i32, Vec<usize>>::new();
        class.iter().for_each(|&at| parts.entry(column[at]).or_default().push(at));
        parts.into_values()
    };
    classes.iter().flat_map(parts).collect()
}

/// How many labels would be wrong if each were drawn from the class; and one more, since many small classes tell
/// anything apart.
fn doubt(class: &[usize], rows: &[Row]) -> usize {
    let mut labels = Vec::from_iter(class.iter().map(|&at| rows[at].label));
    labels.sort_unstable();
    1 + class.len() - labels.chunk_by(i32::eq).map(|run| run.len().pow(2)).sum::<usize>() / class.len()
}

/// Each way of totalling, of each reading, over all the heaps or every second one. The plainest come first.
fn totals(rules: &Rules, vocabulary: &Vocabulary) -> Vec<Total> {
    let (glossary, Some(row)) = (&vocabulary.glossary, &rules.row) else { return Vec::new() };
    let (h, index) = (&row.name, free_index(glossary));
    let mut totals =
        Vec::from_iter(rules.coordinates.iter().enumerate().map(|(axis, coordinate)| Total {
            text: coordinate.name.clone(),
            of: Box::new(move |row| row.singles[axis]),
        }));
    totals.push(Total { text: format!("len({h})"), of: Box::new(|row| row.heaps.len() as i32) });
    let folds: [(_, Fold); 4] =
        [("nim_sum", |a, b| a ^ b), ("sum", |a, b| a + b), ("max", i32::max), ("min", i32::min)];
    let filters: [(_, PlaceFilter); 5] = [
        (String::new(), |_, _| true),
        (" if # % 2 == 1".into(), |at, _| at % 2 == 0),
        (" if # % 2 == 0".into(), |at, _| at % 2 == 1),
        (format!(" if (len({h}) - #) % 2 == 0"), |at, length| (length - at) % 2 == 1),
        (format!(" if (len({h}) - #) % 2 == 1"), |at, length| (length - at) % 2 == 0),
    ];
    for (filter, is_counted) in filters {
        for (rank, reading) in readings(h, vocabulary).into_iter().enumerate() {
            let text = match reading.text.clone() + "|" + &filter {
                plain if plain == "@|" => h.clone(),
                both if both.contains('#') => {
                    let listed = format!("[{} for # in 1..len({h}){filter}]", reading.text);
                    listed.replace('@', &format!("{h}[#]")).replace('#', &index)
                }
                _ => format!("[{} for @ in {h}]", reading.text).replace('@', &index),
            };
            // The greatest or the least of a part, or of a reading, says little; and a part may be empty.
            for (name, fold) in folds.into_iter().take(if filter.is_empty() && rank == 0 { 4 } else { 2 }) {
                let read = reading.of.clone();
                let of = move |Row { heaps, .. }: &Row| {
                    let counted = (0..heaps.len()).filter(|&at| is_counted(at, heaps.len()));
                    counted.map(|at| read(heaps, at)).reduce(fold).unwrap_or(0)
                };
                totals
                    .extend((!glossary.has(name)).then(|| Total { text: format!("{name}({text})"), of: Box::new(of) }));
            }
        }
    }
    let tests: [(_, HeapTest); 5] = [
        ("> 0".into(), |_, n| n > 0),
        ("== 1".into(), |_, n| n == 1),
        ("> 1".into(), |_, n| n > 1),
        (format!("== max({h})"), |heaps, n| heaps.iter().max() == Some(&n)),
        (format!("== min({h})"), |heaps, n| heaps.iter().min() == Some(&n)),
    ];
    totals.extend(tests.map(|(test, passes): (String, _)| Total {
        text: format!("count({index} {test} for {index} in {h})"),
        of: Box::new(move |Row { heaps, .. }| heaps.iter().filter(|&&n| passes(heaps, n)).count() as i32),
    }));
    totals.sort_by_key(|total| total.text.len());
    totals
}

/// The heap itself first.
fn readings(h: &str, vocabulary: &Vocabulary) -> Vec<Reading> {
    fn reading(text: String, of: impl Fn(&[i32], usize) -> i32 + 'static) -> Reading {
        Reading { text, of: Rc::new(of) }
    }
    let mut readings = vec![
        reading("@".into(), |heaps, at| heaps[at]),
        reading("@ + 1".into(), |heaps, at| heaps[at] + 1),
        reading("max(@ - 1, 0)".into(), |heaps, at| 0.max(heaps[at] - 1)),
        reading(format!("abs(@ - ({h}[# - 1] if # > 1 else 0))"), |heaps, at| {
            (heaps[at] - heaps[..at].last().unwrap_or(&0)).abs()
        }),
        reading(format!("abs(@ - ({h}[# - 1] + 1 if # > 1 else 0))"), |heaps, at| {
            (heaps[at] - heaps[..at].last().map_or(0, |before| before + 1)).abs()
        }),
    ];
    for number in BTreeSet::from_iter((2..=LARGEST_SMALL_MODULUS).chain(vocabulary.constants.clone())) {
        let name = vocabulary.spell(number);
        readings.push(reading(format!("@ % {name}"), move |heaps, at| heaps[at] % number));
        readings.push(reading(format!("@/{name}"), move |heaps, at| heaps[at] / number));
    }
    readings
}

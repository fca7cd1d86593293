//! The catalog's rules and theorems reproduce the sequences of `oeis.tsv`.

use mexly::solve::table::{Grid, Quantity, Region};
use mexly::{Context, Int, Outcome, Player};

use crate::computations::wythoff_row_periods;
use crate::{by_theorem, game, position};

fn terms(id: &str) -> Vec<u64> {
    let line = include_str!("oeis.tsv").lines().find_map(|line| line.strip_prefix(id)).unwrap();
    line.trim().split(',').map(|term| term.parse().unwrap()).collect()
}

#[track_caller]
fn assert_starts(id: &str, computed: impl IntoIterator<Item = u64>) {
    let published = terms(id);
    assert_eq!(computed.into_iter().take(published.len()).collect::<Vec<_>>(), published, "{id}");
}

fn grid(spec: &str, lasts: &[u64], want: Quantity) -> Grid {
    Grid::compute(game(spec).ruleset(), &Region::up_to(lasts), want, &Context::default()).unwrap()
}

fn value(grid: &Grid, at: &[u64]) -> u64 {
    grid.get(at).unwrap().number().unwrap()
}

#[test]
fn beatty_pairs() {
    for (spec, smaller, larger) in [
        ("wythoff", "A000201", "A001950"),
        ("wythoff:a=2", "A001951", "A001952"),
        ("wythoff:a=4", "A001961", "A001962"),
        ("beatty-invariant:k=2", "A003511", "A003512"),
    ] {
        // Above a heap that is larger than any partner, the one move that keeps x leads to x's pair.
        let game = game(spec);
        let partner = |x: u64| {
            let moves = by_theorem(&game, &position(&game, &format!("{x} 9999"))).unwrap().solution.moves;
            let kept = moves[Player::Left].iter().filter_map(|one| one.to.single()).find(|to| to[0] == x.into());
            u64::try_from(&kept.unwrap()[1]).unwrap()
        };
        let pairs = || (0..).map(|x| (x, partner(x))).filter(|(x, y)| x <= y);
        assert_starts(smaller, pairs().map(|(x, _)| x).skip(terms(smaller)[0] as usize));
        assert_starts(larger, pairs().map(|(_, y)| y).skip(1));
    }
}

#[test]
fn wythoff_values() {
    let last = terms("A047708").len().max(terms("A004485").len()) as u64;
    let grid = &grid("wythoff", &[last, last], Quantity::Values);
    assert_starts("A004481", (0..).flat_map(|total| (0..=total).map(move |x| value(grid, &[x, total - x]))));
    assert_starts("A004484", (0..).map(|y| value(grid, &[3, y])));
    assert_starts("A004485", (0..).map(|y| value(grid, &[4, y])));
    assert_starts("A047708", (0..).map(|n| value(grid, &[n, n])));
}

fn assert_row_periods(last_row: u16) {
    let rows = wythoff_row_periods(last_row, &Context::default()).unwrap();
    assert_eq!(rows.len(), usize::from(last_row) + 1);
    assert!(rows.iter().zip(terms("A046874")).all(|(row, preperiod)| row.preperiod as u64 == preperiod));
    assert!(rows.iter().zip(terms("A046875")).all(|(row, period)| row.period as u64 == period));
}

#[test]
fn wythoff_row_periods_to_row_20() {
    assert_row_periods(20);
}

#[test]
#[ignore = "takes ten seconds unoptimised"]
fn wythoff_row_periods_as_far_as_published() {
    assert_row_periods(53);
}

#[test]
fn larsson_fox() {
    for spec in ["larsson-fox", "fox"] {
        let grid = &grid(spec, &[400], Quantity::Values);
        let with_value = |wanted| (0..).filter(move |&n| value(grid, &[n]) == wanted);
        assert_starts("A242082", (0..).map(|n| value(grid, &[n])));
        assert_starts("A001950", with_value(0).skip(1));
        assert_starts("A026352", with_value(1));
        assert_starts("A089910", with_value(2));
    }
    let (game, heap) = (game("larsson-fox"), Int::from(u64::MAX));
    let options = mexly::rules::options(game.ruleset(), std::slice::from_ref(&heap), Player::Left, &Context::default());
    let amounts = options.unwrap().into_iter().rev().map(|option| &heap - &option.to.single().unwrap()[0]);
    assert_starts("A027941", [0].into_iter().chain(amounts.map(|amount| u64::try_from(amount).unwrap())));
}

#[test]
fn fibonacci_nim() {
    let game = game("fibonacci-nim");
    let wins = |n: u64, limit: u64| {
        by_theorem(&game, &position(&game, &format!("{n} limit={limit}"))).unwrap().solution.outcome()
            == Some(Outcome::N)
    };
    assert_starts("A139764", (1..).map(|n| (0..).find(|&limit| wins(n, limit)).unwrap()));
}

//! N-heap Wythoff: the layers against the plain solver, the published table and the checker.

mod certificates;
mod positions;
mod resuming;
mod sequences;

use mexly_context::{Cause, Context};
use mexly_numbers::{Int, Quadratic};
use mexly_prove::layers::{FailedCondition, LayerRange, Survey, layer_pairs};

const RULES: &str = "game n_heap_wythoff(h[]); sorted h
    move (take(h, i, k)) for i in 1..len(h), k in 1..h[i]
    move (h - a) for a in below(h) if nim_sum(a) == 0 and sum(a) > 0";

fn survey(heaps: usize, largest: u32) -> Survey {
    Survey::run(LayerRange { heaps, largest, last_row: None }, &Context::default()).unwrap()
}

/// The table is Sun and Zeilberger's, as recomputed from the rules by an independent program.
#[test]
fn three_heaps_give_the_published_table() {
    let list = |numbers: &[u64]| numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
    let rows = survey(3, 10).proved.into_iter().map(|layer| {
        let (t, s) = (list(&layer.missing_heaps), list(&layer.missing_differences));
        format!("{}\t{t}\t{s}\t{}\t{}\t{}", layer.fixed[0], layer.alpha, layer.in_order_from, layer.within_one_from)
    });
    assert_eq!(rows.collect::<Vec<_>>(), include_str!("sun-zeilberger.tsv").lines().skip(1).collect::<Vec<_>>());
}

/// These rows of the table also come from a scan that stores every cell.
#[test]
fn three_heaps_give_the_documented_table() {
    let rows = survey(3, 70).proved.into_iter().map(|layer| {
        let [k, n] = layer.window;
        format!("{}\t{}\t{}\t{}\t{k}\t{n}", layer.fixed[0], layer.alpha, layer.in_order_from, layer.within_one_from)
    });
    let documented = include_str!("../../../../docs/games/n-heap-wythoff.tsv").lines().skip(1).take(71);
    assert_eq!(rows.collect::<Vec<_>>(), documented.collect::<Vec<_>>());
}

/// The three constants are from an independent program.
#[test]
fn four_heaps_have_the_known_constants() {
    let alphas: Vec<_> = survey(4, 2).proved.into_iter().map(|layer| (layer.fixed, layer.alpha)).collect();
    for known in [(vec![0, 1], -4), (vec![1, 1], -9), (vec![1, 2], -16)] {
        assert!(alphas.contains(&known), "{known:?} is not in {alphas:?}");
    }
}

#[test]
fn the_indices_are_the_least_that_fit_the_listed_pairs() {
    for layer in survey(3, 14).proved.into_iter().chain(survey(4, 4).proved) {
        let pairs = layer_pairs(&layer.fixed, 4 * layer.window[1] as u32, &Context::default()).unwrap();
        assert_eq!(pairs.len() as u64, 4 * layer.window[1]);
        let breaks = pairs.windows(2).rposition(|two| two[1].1 - two[1].0 != two[0].1 - two[0].0 + 1);
        let n1 = breaks.map_or(1, |index| index + 2);
        let error = |&(x, y): &(u64, u64)| Int::from(x) - Quadratic::phi().floor_times(&(y - x).into()) - layer.alpha;
        let strays = pairs.iter().rposition(|pair| error(pair).pow(2) > Int::ONE);
        let n2 = strays.map_or(1, |index| index + 2).max(n1);
        assert_eq!((n1 as u64, n2 as u64), (layer.in_order_from, layer.within_one_from), "{:?}", layer.fixed);
    }
}

#[test]
fn a_layer_that_fails_names_its_condition_and_stops_those_above() {
    let cut_short =
        |last_row| Survey::run(LayerRange { heaps: 3, largest: 9, last_row: Some(last_row) }, &Context::default());
    let survey = cut_short(700).unwrap();
    let failures: Vec<_> =
        survey.unproved.iter().map(|layer| (layer.fixed[0], layer.failure.clone().unwrap())).collect();
    // The published N2 is 343, and 26 differences are missing before it.
    assert_eq!(failures[0], (7, FailedCondition::Stray(367)));
    assert_eq!(failures[1..], [8, 9].map(|m| (m, FailedCondition::LowerUnproved(vec![7]))));
    let conditions = (0..1500).step_by(13).filter_map(|last_row| {
        cut_short(last_row).unwrap().unproved.first().map(|layer| layer.failure.as_ref().unwrap().condition())
    });
    assert_eq!(conditions.collect::<std::collections::BTreeSet<_>>(), ['a', 'b', 'c'].into());
}

#[test]
fn a_limit_keeps_what_was_proved() {
    let context = Context::default().with_memory_limit(100_000);
    let survey = Survey::run(LayerRange { heaps: 3, largest: 99, last_row: None }, &context).unwrap();
    assert!(matches!(survey.limit.unwrap().cause(), Some(Cause::Memory { .. })));
    assert!((1..60).contains(&survey.proved.len()));
    assert_eq!(survey.proved.len() + survey.unproved.len(), 100);
}

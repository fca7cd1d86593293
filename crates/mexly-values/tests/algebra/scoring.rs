use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use mexly_context::Player::{Left, Right};
use mexly_context::{ByPlayer, Context, Player};
use mexly_numbers::Rational;
use mexly_values::{ScoringForm, ScoringForms, Side, Style, Values, favouring};

use crate::Prompt;

/// A scoring game as a plain tree. The score of a side counts only if the side has no options.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Tree([(BTreeSet<Tree>, i64); 2]);

impl Tree {
    fn number(score: i64) -> Self {
        Self([(BTreeSet::new(), score), (BTreeSet::new(), score)])
    }

    fn random(random: &mut Rng, depth: u32) -> Self {
        loop {
            let tree = Self([(); 2].map(|()| match depth {
                1.. if random.u8(..4) > 0 => {
                    let option = |random: &mut Rng| match random.u8(..3) {
                        0 => Self::number(random.i64(-2..=2)),
                        _ => Self::random(random, depth - 1),
                    };
                    ((0..random.usize(1..3)).map(|_| option(random)).collect(), 0)
                }
                _ => (BTreeSet::new(), random.i64(-2..=2)),
            }));
            if tree.is_guaranteed() {
                return tree;
            }
        }
    }

    fn options(&self, player: Player) -> &BTreeSet<Tree> {
        &self.0[player as usize].0
    }

    /// The atom of `player`, in their favour.
    fn atom(&self, player: Player) -> Option<i64> {
        self.options(player).is_empty().then(|| favouring(player, self.0[player as usize].1))
    }

    fn scores(&self) -> Vec<i64> {
        let of_side = |(options, score): &(BTreeSet<Tree>, i64)| match options.is_empty() {
            true => vec![*score],
            false => options.iter().flat_map(Self::scores).collect(),
        };
        self.0.iter().flat_map(of_side).collect()
    }

    fn is_guaranteed(&self) -> bool {
        Player::BOTH.into_iter().all(|player| {
            let is_least = |atom| self.scores().into_iter().all(|score| atom <= favouring(player, score));
            self.atom(player).is_none_or(is_least) && self.options(player).iter().all(Self::is_guaranteed)
        })
    }

    /// What `player` secures by starting, if the opponent may pass.
    fn starting(&self, player: Player) -> i64 {
        self.atom(player).or_else(|| self.options(player).iter().map(|option| option.waiting(player)).max()).unwrap()
    }

    fn waiting(&self, player: Player) -> i64 {
        self.options(player.opponent()).iter().chain([self]).map(|game| game.starting(player)).min().unwrap()
    }

    fn is_as_good(&self, other: &Self, player: Player) -> bool {
        [(player, self, other), (player.opponent(), other, self)].into_iter().all(|(player, better, worse)| {
            better.starting(player) >= worse.starting(player)
                && worse.options(player).iter().all(|challenge| {
                    better.options(player).iter().any(|option| option.is_as_good(challenge, player))
                        || challenge.options(player.opponent()).iter().any(|reply| better.is_as_good(reply, player))
                })
        })
    }

    fn with_side(&self, player: Player, options: BTreeSet<Tree>, score: i64) -> Self {
        let mut tree = self.clone();
        tree.0[player as usize] = if options.is_empty() { (options, score) } else { (options, 0) };
        tree
    }

    /// Every form that one reduction, anywhere, leads to.
    fn reductions(&self) -> Vec<Self> {
        let mut results = Vec::new();
        for player in Player::BOTH {
            for option in self.options(player) {
                let others = || self.options(player).iter().filter(|&other| other != option).cloned();
                let replaced = |by: Vec<Tree>| self.with_side(player, others().chain(by).collect(), 0);
                results.extend(option.reductions().into_iter().map(|lower| replaced(vec![lower])));
                results.extend(others().any(|other| other.is_as_good(option, player)).then(|| replaced(Vec::new())));
                for reply in option.options(player.opponent()).iter().filter(|reply| self.is_as_good(reply, player)) {
                    let Some(score) = reply.atom(player).map(|atom| favouring(player, atom)) else {
                        results.push(replaced(reply.options(player).iter().cloned().collect()));
                        continue;
                    };
                    let emptied = self.with_side(player, BTreeSet::new(), score);
                    results.push(if others().any(|other| other.waiting(player) == self.starting(player)) {
                        replaced(Vec::new())
                    } else if others().count() == 0 && emptied.is_guaranteed() {
                        emptied
                    } else {
                        let longer =
                            |wait: &Tree| Self::number(score).with_side(player.opponent(), [wait.clone()].into(), 0);
                        let mut waits = std::iter::successors(Some(Self::number(score)), |wait| Some(longer(wait)));
                        replaced(vec![longer(&waits.find(|wait| self.is_as_good(wait, player)).unwrap())])
                    });
                }
            }
        }
        results.retain(|result| result != self);
        results
    }

    fn plus(&self, other: &Self) -> Self {
        Self(Player::BOTH.map(|player| {
            let in_self = self.options(player).iter().map(|option| option.plus(other));
            let options: BTreeSet<_> =
                in_self.chain(other.options(player).iter().map(|option| self.plus(option))).collect();
            let score = if options.is_empty() { self.0[player as usize].1 + other.0[player as usize].1 } else { 0 };
            (options, score)
        }))
    }

    fn stored(&self, forms: &mut ScoringForms) -> ScoringForm {
        self.scaled(forms, &Rational::ONE)
    }

    fn scaled(&self, forms: &mut ScoringForms, unit: &Rational) -> ScoringForm {
        let sides = self.0.each_ref().map(|(options, score)| match options.is_empty() {
            true => Side::from_slice(&[forms.atom(Rational::from(*score) * unit).unwrap()]),
            false => options.iter().map(|option| option.scaled(forms, unit)).collect(),
        });
        forms.form(ByPlayer(sides)).unwrap()
    }
}

fn setup(seed: u64) -> (ScoringForms, Rng) {
    (ScoringForms::new(&Context::default()), Rng::with_seed(seed))
}

/// Scores in these units are on the store's grid, off it, partly on it, too close to rank, partly too large to rank,
/// near the end of a machine word, and past it.
fn units() -> [Rational; 7] {
    let [one, ten] = [1, 10].map(Rational::from);
    let over = |below: i64| &one / Rational::from(below);
    [over(1), over(7), over(2400), over(1 << 40), 200_000.into(), (1i64 << 49).into(), ten.pow(40)]
}

fn stops_beside(forms: &mut ScoringForms, game: ScoringForm, other: ScoringForm) -> [Rational; 2] {
    let sum = forms.sum(game, other).unwrap();
    Player::BOTH.map(|starter| forms.stop(sum, starter).clone())
}

#[test]
fn reductions_in_any_order_give_one_form() {
    let (mut forms, mut random) = setup(1);
    for round in 0..1200 {
        let given = Tree::random(&mut random, 1 + round % 3);
        let mut tree = given.clone();
        while let Some(next) = random.choice(tree.reductions()) {
            tree = next;
        }
        let (form, expected) = (given.stored(&mut forms), tree.stored(&mut forms));
        assert_eq!(forms.reduced(form).unwrap(), expected, "{}", forms.write(form, Style::Text).unwrap());
    }
}

#[test]
fn every_comparison_holds_in_sums_or_has_a_separator() {
    let (mut forms, mut random) = setup(2);
    let trees: Vec<_> = (0..70).map(|place| Tree::random(&mut random, place % 4)).collect();
    let games: Vec<_> = trees.iter().map(|tree| tree.stored(&mut forms)).collect();
    let mut held = 0;
    for (a, b) in (0..games.len()).flat_map(|a| (0..games.len()).map(move |b| (a, b))) {
        let holds = trees[a].is_as_good(&trees[b], Left);
        assert_eq!(forms.at_least(games[a], games[b]).unwrap(), holds);
        let is_equal = holds && trees[b].is_as_good(&trees[a], Left);
        assert_eq!(forms.reduced(games[a]).unwrap() == forms.reduced(games[b]).unwrap(), is_equal);
        match forms.separate(games[a], games[b]).unwrap() {
            Some(separator) => {
                let [[low, _], [high, _]] = [a, b].map(|place| stops_beside(&mut forms, games[place], separator));
                assert!(!holds && forms.is_guaranteed(separator) && low < Rational::ZERO && Rational::ZERO < high);
            }
            None => {
                held += 1;
                for &other in games.iter().step_by(3) {
                    let [high, low] = [a, b].map(|place| stops_beside(&mut forms, games[place], other));
                    assert!(holds && high[0] >= low[0] && high[1] >= low[1]);
                }
            }
        }
    }
    assert!(held > 500);
}

#[test]
fn sums_reduce_alike_and_an_extra_pass_never_hurts() {
    let (mut forms, mut random) = setup(3);
    let pass = forms.waiting(&1.into()).unwrap();
    for _ in 0..500 {
        let [a, b] = [3, 2].map(|depth| Tree::random(&mut random, depth).stored(&mut forms));
        let sum = forms.sum(a, b).unwrap();
        assert_eq!(forms.reduced(sum).unwrap(), forms.reduced_sum(a, b).unwrap());
        let with_pass = forms.sum(a, pass).unwrap();
        assert!(forms.at_least(with_pass, a).unwrap());
        for passer in Player::BOTH {
            let waits = (0..=forms.birthday(a) + 1)
                .map(|count| forms.waiting(&favouring(passer, i64::from(count)).into()).unwrap());
            let stops: Vec<_> =
                waits.collect::<Vec<_>>().into_iter().map(|wait| stops_beside(&mut forms, a, wait)).collect();
            for starter in Player::BOTH {
                let best = stops.iter().map(|stops| favouring(passer, stops[starter as usize].clone())).max().unwrap();
                assert_eq!(forms.pass_allowed_stop(a, starter, passer), &favouring(passer, best));
            }
        }
    }
}

#[test]
fn the_stops_of_a_sum_need_no_sum() {
    let mut random = Rng::with_seed(7);
    for round in 0..1500 {
        let mut forms = ScoringForms::new(&Context::default());
        let depths: &[u32] = [&[][..], &[3], &[3, 3], &[2, 3, 1], &[2, 2, 2, 1], &[1, 1, 0, 1, 2, 1]][round % 6];
        let mut trees: Vec<_> = depths.iter().map(|&depth| Tree::random(&mut random, depth)).collect();
        if round % 100 == 0 {
            let pair = [1, 0].map(|depth| Tree::random(&mut random, depth));
            trees = pair.into_iter().cycle().take(14).collect();
        }
        if round % 5 == 1 {
            let player = Player::BOTH[random.usize(..2)];
            trees.push(Tree::number(favouring(player, -2)).with_side(player, [Tree::random(&mut random, 2)].into(), 0));
        }
        let unit = &units()[round % 7];
        let terms: Vec<_> = trees.iter().map(|tree| tree.scaled(&mut forms, unit)).collect();
        let total = forms.total(&terms).unwrap();
        for starter in Player::BOTH {
            assert_eq!(&forms.stop_of_sum(&terms, starter).unwrap(), forms.stop(total, starter), "round {round}");
        }
    }
}

#[test]
fn shifted_and_scaled_games_compare_and_reduce_as_defined() {
    let ((mut forms, mut random), mut held) = (setup(8), 0);
    let trees: Vec<_> = (0..12).map(|place| Tree::random(&mut random, place % 3)).collect();
    for round in 0..1500 {
        // Few shapes, so that what is remembered of one shift is asked of another.
        let [a, b] = [(); 2].map(|()| {
            let [first, second] = [12, 2].map(|count| &trees[random.usize(..count)]);
            first.plus(second).plus(&Tree::number(random.i64(-4..=4)))
        });
        let holds = a.is_as_good(&b, Left);
        held += usize::from(holds);
        let simplest =
            (a.scores().len() < 40).then(|| std::iter::successors(Some(a.clone()), |tree| tree.reductions().pop()));
        let simplest = simplest.and_then(Iterator::last);
        for unit in [&units()[0], &units()[round % 7]] {
            let [a, b] = [&a, &b].map(|tree| tree.scaled(&mut forms, unit));
            assert_eq!(forms.at_least(a, b).unwrap(), holds);
            assert!(simplest.iter().all(|tree| forms.reduced(a).unwrap() == tree.scaled(&mut forms, unit)));
        }
    }
    assert!(held > 100, "{held}");
}

#[test]
fn adding_a_number_shifts_every_atom() {
    let (mut forms, mut random) = setup(10);
    for round in 0..1500 {
        let (tree, unit) = (Tree::random(&mut random, 1 + round % 3), &units()[round as usize % 7]);
        let number = Tree::number(random.i64(-3..=3));
        let [game, by, expected] = [&tree, &number, &tree.plus(&number)].map(|tree| tree.scaled(&mut forms, unit));
        assert_eq!([forms.sum(game, by).unwrap(), forms.sum(by, game).unwrap()], [expected; 2]);
    }
}

/// Scores that are too close to rank get none of the shortcuts.
#[test]
fn long_sums_reduce_alike_with_and_without_shortcuts() {
    let (mut forms, mut random) = setup(9);
    let tiny = &units()[3];
    for _ in 0..40 {
        let trees = [2, 3, 0, 2, 1].map(|depth| Tree::random(&mut random, depth));
        let terms = trees.each_ref().map(|tree| tree.stored(&mut forms));
        let quick = forms.simplest_total(&terms).unwrap();
        let terms = trees.each_ref().map(|tree| tree.scaled(&mut forms, tiny));
        let plain = terms.into_iter().reduce(|total, term| forms.reduced_sum(total, term).unwrap()).unwrap();
        assert_eq!(rescaled(&mut forms, quick, tiny, &mut HashMap::new()), plain);
    }
}

fn rescaled(
    forms: &mut ScoringForms,
    game: ScoringForm,
    unit: &Rational,
    known: &mut HashMap<ScoringForm, ScoringForm>,
) -> ScoringForm {
    if !known.contains_key(&game) {
        let sides = ByPlayer::from_fn(|player| match Side::from_slice(forms.moves(game, player)) {
            options if options.is_empty() => Side::from_slice(&[forms.atom(forms.stop(game, player) * unit).unwrap()]),
            options => options.into_iter().map(|option| rescaled(forms, option, unit, known)).collect(),
        });
        known.insert(game, forms.form(sides).unwrap());
    }
    known[&game]
}

#[test]
fn comparison_with_a_number_is_protection() {
    fn is_protected(tree: &Tree, score: i64) -> bool {
        let is_answered = |reply: &Tree| reply.options(Left).iter().any(|answer| is_protected(answer, score));
        tree.starting(Left) >= score && tree.options(Right).iter().all(is_answered)
    }
    let (mut forms, mut random) = setup(4);
    for _ in 0..500 {
        let (tree, score) = (Tree::random(&mut random, 3), random.i64(-2..=1));
        let (game, number) = (tree.stored(&mut forms), forms.number(score.into()).unwrap());
        assert_eq!(forms.at_least(game, number).unwrap(), is_protected(&tree, score));
    }
}

#[test]
fn the_embedding_preserves_and_reflects_the_order() {
    let ((mut forms, mut random), mut values) = (setup(5), Values::new(&Context::default()));
    let mut games = vec![values.zero().unwrap()];
    while games.len() < 60 {
        let [left, right] =
            [(); 2].map(|()| (0..random.usize(..3)).map(|_| games[random.usize(..games.len())]).collect::<Vec<_>>());
        let game = values.game(ByPlayer([&left, &right])).unwrap();
        games.extend((!games.contains(&game)).then_some(game));
    }
    let images: Vec<_> = games.iter().map(|&game| forms.embed(&mut values, game).unwrap()).collect();
    for (&a, &image_a) in games.iter().zip(&images) {
        assert!(forms.is_invertible(image_a).unwrap() && forms.reduced(image_a).unwrap() == image_a);
        for (&b, &image_b) in games.iter().zip(&images) {
            assert_eq!(values.compare(a, b).unwrap(), forms.compare(image_a, image_b).unwrap());
        }
    }
}

#[test]
fn what_is_printed_reads_back() {
    let ((mut forms, mut random), mut prompt) = (setup(6), Prompt::new(true));
    for round in 0..300 {
        let [a, b] = [3, round % 4].map(|depth| Tree::random(&mut random, depth).stored(&mut forms));
        let sum = forms.reduced_sum(a, b).unwrap();
        let [a, b, sum] = [a, b, sum].map(|game| forms.write(game, Style::Text).unwrap());
        assert_eq!(prompt.ask(&format!("{a} + {b}")), sum);
        assert_eq!(prompt.ask(&sum), sum);
    }
}

/// The counts are those of an independent program.
#[test]
fn day_one_has_77_values() {
    let (mut forms, _) = setup(0);
    let atoms = || (-1..=1).map(|score| (BTreeSet::new(), score));
    let pairs = |sides: Vec<(BTreeSet<Tree>, i64)>| -> Vec<Tree> {
        let trees = sides.iter().flat_map(|left| sides.iter().map(move |right| Tree([left.clone(), right.clone()])));
        trees.collect()
    };
    let day_zero: Vec<_> = pairs(atoms().collect()).into_iter().filter(Tree::is_guaranteed).collect();
    let subset =
        |mask: usize| (0..6).filter(|place| mask >> place & 1 == 1).map(|place| day_zero[place].clone()).collect();
    let mut day_one = Vec::new();
    for tree in pairs((1..64).map(|mask| (subset(mask), 0)).chain(atoms()).collect()) {
        let form = tree.stored(&mut forms);
        assert_eq!(forms.is_guaranteed(form), tree.is_guaranteed());
        day_one.extend(forms.reduced(form));
    }
    assert_eq!((day_one.len(), BTreeSet::from_iter(day_one).len()), (4117, 77));
}

#[test]
fn a_side_is_one_atom_or_some_games() {
    let (mut forms, _) = setup(0);
    let (atom, game) = (forms.atom(Rational::ONE).unwrap(), forms.number(Rational::ZERO).unwrap());
    for side in [&[][..], &[atom, game]] {
        assert!(forms.form(ByPlayer([Side::from_slice(side), Side::from_slice(&[game])])).is_err());
    }
}

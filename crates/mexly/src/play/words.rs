//! Finds the move that a person's words mean, or explains why there is none.

use mexly_context::{Context, Error, Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Move, Rules, Sum, distinct};

use super::options::{components, drop_empty_heaps, heap_indices, heaps, is_same, listed};
use super::phrase::{Clause, Place, clauses};
use super::{Match, Turn};

const LONGEST_LINE: usize = 100_000;

/// A move, and what it does to the heaps.
struct Candidate {
    option: Move,
    /// Each changed heap's index and its gain. A split heap counts with the total of its pieces.
    changes: Vec<(usize, Int)>,
    /// What the moved component becomes.
    pieces: Sum,
}

/// One way to read a line.
enum Meaning {
    Position {
        sum: Sum,
        is_exact: bool,
    },
    Changes(Vec<Clause>, Option<Sum>),
    Split(Sum),
    /// The last numbers of the game's own words for the move.
    Numbers(Vec<String>),
}

impl Match<'_> {
    pub(super) fn read_blocks(self, turn: &Turn, line: &str, context: &Context) -> Result<Vec<Sum>> {
        let line = line.trim().to_lowercase();
        let list = ["block", "forbid"].iter().find_map(|verb| line.strip_prefix(verb)).unwrap_or(&line).trim();
        if ["", "none", "nothing", "no", "pass"].contains(&list.trim_end_matches('.')) {
            return Ok(Vec::new());
        }
        let mut list = list.replace("),", ");");
        if !list.contains("take") {
            list = list.replace(" and ", ";");
        }
        let mut forbidden: Vec<Sum> = Vec::new();
        for item in list.split(';').filter(|item| !item.trim().is_empty()) {
            let option = self.read_move(turn, item, context)?.to;
            forbidden.extend((!forbidden.iter().any(|other| is_same(other, &option))).then_some(option));
        }
        let block = self.game.ruleset().conventions().block;
        if forbidden.len() as u64 > block {
            return Err(Error::input(format!("that is {} options, and you may block {block}", forbidden.len())));
        }
        Ok(forbidden)
    }

    pub(super) fn read_move(self, turn: &Turn, line: &str, context: &Context) -> Result<Move> {
        if line.len() > LONGEST_LINE {
            return Err(Error::input(format!("a move has at most {LONGEST_LINE} characters")));
        }
        let line = line.trim().trim_end_matches(['.', '!']).to_lowercase();
        let meanings = self.meanings(&turn.position, &line, context)?;
        let candidates = self.candidates(&turn.position, turn.mover, context)?;
        let matching = |candidates: &[Candidate]| {
            let each = meanings.iter().flat_map(|meaning| self.matching(&turn.position, meaning, candidates));
            distinct(each.collect())
        };
        let (blocked, open): (Vec<Move>, Vec<Move>) =
            matching(&candidates).into_iter().partition(|option| turn.forbids(&option.to));
        // Moves that differ only in their score are one choice, and nobody wants the lower score.
        match open.last() {
            Some(best) if open.iter().all(|option| option.to == best.to) => return Ok(best.clone()),
            Some(_) => {
                return Err(Error::input(format!("`{line}` could mean several moves"))
                    .help(format!("say `to` and one of: {}", self.show_all(open.iter().map(|option| &option.to)))));
            }
            None => {}
        }
        let opponent = turn.mover.opponent();
        let reason = if !blocked.is_empty() {
            format!("I have blocked {} for this turn", self.show(&blocked[0].to))
        } else if !matching(&self.candidates(&turn.position, opponent, context)?).is_empty() {
            format!("only {} may make that move, and this is {}'s turn", opponent.name(), turn.mover.name())
        } else {
            self.impossibility(&turn.position, &meanings)
                .unwrap_or_else(|| format!("the rules do not allow `{line}` here"))
        };
        let choices = self.choices(turn, context)?;
        let help = amounts(&candidates, turn).map(|amounts| format!("you can take {amounts}"));
        let choices = || format!("the options are: {}", self.show_all(choices.iter().map(|choice| &choice.to)));
        let help = help.or_else(|| self.game.rules().is_none().then(|| "`moves` lists the options".to_owned()));
        Err(Error::input(reason).help(help.unwrap_or_else(choices)))
    }

    fn meanings(self, position: &Sum, line: &str, context: &Context) -> Result<Vec<Meaning>> {
        let parse = |text: &str| self.game.ruleset().parse_position(text, context);
        let exactly = |text: &str| Ok(Meaning::Position { sum: parse(text)?, is_exact: text.contains('=') });
        let prefixes = ["move to ", "go to ", "to ", "leave ", "leaving "];
        let stated = prefixes.iter().find_map(|prefix| line.strip_prefix(prefix));
        let (action, result) = line.split_once("leaving ").map_or((line, None), |(action, to)| (action, Some(to)));
        let Some(rules) = self.game.rules() else {
            let numbers = Meaning::Numbers(numbers_in(action));
            return Ok(stated
                .or(result)
                .or(Some(line))
                .and_then(|text| exactly(text).ok())
                .into_iter()
                .chain([numbers])
                .collect());
        };
        if let Some(text) = stated {
            return Ok(vec![exactly(text)?]);
        } else if let Some(pieces) = action.strip_prefix("split ").or(action.strip_prefix("turn ")) {
            let pieces = pieces.rsplit_once("into ").map_or(pieces, |(_, pieces)| pieces);
            return Ok(vec![Meaning::Split(parse(&pieces.trim_end_matches([',', ' ']).replace(" and ", " + "))?)]);
        }
        let names = heap_names(rules, position);
        if let Some(changes) = clauses(action, &names, context)? {
            return Ok(vec![Meaning::Changes(changes, result.map(parse).transpose()?)]);
        } else if line.starts_with(char::is_alphabetic) && !line.contains('=') {
            return Err(Error::input(format!("I do not understand `{line}`")).help("`help` lists what you can say"));
        }
        // A lone number may be what to take, or what to leave.
        let taken =
            (names.len() == 1 && !line.contains(' ')).then(|| clauses(&format!("take {line}"), &names, context));
        let taken = taken.and_then(Result::ok).flatten().map(|changes| Meaning::Changes(changes, None));
        match (exactly(line), taken) {
            (Err(error), None) => Err(error),
            (position, taken) => Ok(taken.into_iter().chain(position).collect()),
        }
    }

    /// Every way to move, even those that are reorderings of each other, since people name a particular heap.
    fn candidates(self, position: &Sum, mover: Player, context: &Context) -> Result<Vec<Candidate>> {
        let spread: Sum = components(position).map(Into::into).collect();
        let heaps_of = |sum: &Sum| self.game.rules().map_or_else(Vec::new, |rules| heaps(rules, sum));
        let (mut candidates, mut first_heap) = (Vec::new(), 0);
        for (index, part) in spread.parts.iter().enumerate() {
            let alone = Sum::from(part.position.clone());
            let before = heaps_of(&alone);
            for Move { to, score } in listed(self.game.ruleset(), &alone, mover, context)? {
                let after = heaps_of(&to);
                let mut changes: Vec<(usize, Int)> = match after.len() == before.len() {
                    true => (first_heap..).zip(after.iter().zip(&before).map(|(new, old)| new - old)).collect(),
                    false => vec![(first_heap, after.iter().sum::<Int>() - before.iter().sum::<Int>())],
                };
                changes.retain(|(_, change)| !change.is_zero());
                let mut whole = spread.replacing(index, &to);
                drop_empty_heaps(self.game.ruleset(), &mut whole, context)?;
                candidates.push(Candidate { option: Move { to: whole, score }, changes, pieces: to });
                context.check_memory((candidates.len() * spread.parts.len() * size_of::<Candidate>()) as u128)?;
            }
            first_heap += before.len();
        }
        Ok(candidates)
    }

    /// The moves that fit a meaning by the strictest test that any move passes.
    fn matching(self, position: &Sum, meaning: &Meaning, candidates: &[Candidate]) -> Vec<Move> {
        let sizes = self.game.rules().map_or_else(Vec::new, |rules| heaps(rules, position));
        let closeness = |candidate: &Candidate| match meaning {
            Meaning::Position { sum, is_exact } => {
                self.likeness(sum, &candidate.option.to).filter(|&rank| rank <= 1 || !is_exact)
            }
            Meaning::Split(pieces) => self.likeness(pieces, &candidate.pieces),
            Meaning::Changes(clauses, result) => {
                let rank = result.as_ref().map_or(Some(0), |result| self.likeness(result, &candidate.option.to))?;
                fit(clauses, &candidate.changes, &sizes).map(|fit| rank + fit)
            }
            Meaning::Numbers(numbers) => {
                let words = self.game.ruleset().describe_move(position, &candidate.option.to)?;
                (!numbers.is_empty() && numbers_in(&words).ends_with(numbers)).then_some(0)
            }
        };
        let ranked: Vec<(u8, &Candidate)> = candidates.iter().filter_map(|one| Some((closeness(one)?, one))).collect();
        let best = ranked.iter().map(|&(rank, _)| rank).min();
        ranked.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, one)| one.option.clone()).collect()
    }

    /// How loosely a typed position names an option: exactly, reordered, without its state or empty heaps, or sorted.
    fn likeness(self, typed: &Sum, option: &Sum) -> Option<u8> {
        if typed == option {
            return Some(0);
        } else if is_same(typed, option) {
            return Some(1);
        }
        let rules = self.game.rules()?;
        let outline = |sum: &Sum, sorts: bool| {
            let of = |position: &[Int]| {
                let mut position = position.into();
                if sorts {
                    self.game.ruleset().normalize(&mut position);
                }
                heaps(rules, &position.into())
            };
            let mut parts: Vec<Vec<Int>> =
                components(sum).map(of).filter(|heaps| !heaps.iter().all(Int::is_zero)).collect();
            parts.sort();
            parts
        };
        (2..)
            .zip([false, true])
            .find(|&(_, sorts)| outline(typed, sorts) == outline(option, sorts))
            .map(|(rank, _)| rank)
    }

    /// A reason that needs no rules: the tokens are not there.
    fn impossibility(self, position: &Sum, meanings: &[Meaning]) -> Option<String> {
        let [Meaning::Changes(clauses, _)] = meanings else { return None };
        let sizes = heaps(self.game.rules()?, position);
        clauses.iter().find_map(|Clause { adds, amount, place }| {
            let named = (0..).zip(&sizes).filter(|&(index, size)| place.covers(index, size)).map(|(_, size)| size);
            match (if *place == Place::Every { named.min() } else { named.max() }, amount) {
                (None, _) => Some("no heap has that size".to_owned()),
                (Some(most), Some(amount)) if !adds && amount > most => {
                    Some(format!("you cannot take {amount} from {most}"))
                }
                _ => None,
            }
        })
    }
}

/// 0 if each clause is one of the changes. 1 if a single clause that names no heap describes them all.
fn fit(clauses: &[Clause], changes: &[(usize, Int)], sizes: &[Int]) -> Option<u8> {
    let fits = |clause: &Clause, (index, change): &(usize, Int)| {
        sizes.get(*index).is_some_and(|size| clause.fits(*index, size, change))
    };
    let fits_all = |clause| !changes.is_empty() && changes.iter().all(|change| fits(clause, change));
    let mut unclaimed: Vec<&(usize, Int)> = changes.iter().collect();
    let mut claim = |clause| unclaimed.iter().position(|change| fits(clause, change)).map(|at| unclaimed.remove(at));
    match clauses {
        [clause @ Clause { place: Place::Every, .. }] => {
            (changes.len() == sizes.len() && fits_all(clause)).then_some(0)
        }
        _ if clauses.len() == changes.len() && clauses.iter().all(|clause| claim(clause).is_some()) => Some(0),
        [clause @ Clause { place: Place::Unsaid, .. }] => fits_all(clause).then_some(1),
        _ => None,
    }
}

/// What can be taken, as in "1 to 3 or 7", if that is all there is to say of the moves.
fn amounts(candidates: &[Candidate], turn: &Turn) -> Option<String> {
    let taken = |candidate: &Candidate| match &candidate.changes[..] {
        [(0, change)] if *change < Int::ZERO && candidate.option.to.single().is_some() => Some(-change),
        _ => None,
    };
    let open = candidates.iter().filter(|candidate| !turn.forbids(&candidate.option.to));
    let mut amounts: Vec<Int> = open.map(taken).collect::<Option<_>>()?;
    amounts.sort_unstable();
    amounts.dedup();
    let range = |run: &[Int]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(Int::to_string).collect(),
    };
    let ranges: Vec<String> = amounts.chunk_by(|a, b| a + Int::ONE == *b).flat_map(range).collect();
    match ranges.split_last().filter(|_| ranges.len() <= 12)? {
        (only, []) => Some(only.clone()),
        (last, rest) => Some(format!("{} or {last}", rest.join(", "))),
    }
}

/// The name of each heap that has one of its own, and otherwise an empty one.
pub(super) fn heap_names(rules: &Rules, sum: &Sum) -> Vec<String> {
    let name =
        |index: usize| rules.coordinates.get(index).filter(|_| sum.single().is_some()).map(|single| &single.name);
    let indices = components(sum).flat_map(|position| heap_indices(rules, position));
    indices.map(|index| name(index).cloned().unwrap_or_default()).collect()
}

fn numbers_in(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty()).map(str::to_owned).collect()
}

//! Puts a checked argument into English. Every formula in it is one that the checker has read.

use mexly_check::automatic::{Argument, Change, CheckedArgument, Exit, Reply, Spread};
use mexly_context::{Result, wrap};
use mexly_rules::syntax::{StatementKind, on_one_line, parse_rules};
use mexly_rules::{MoveRule, Rules};

use super::algebra::Form;
use super::amounts::slots;
use super::quantity::{gaps, members};
use super::spelling::Speller;
use crate::automatic::lemma_words::{factor_words, lemma_clauses};
use crate::statement::{Glossary, tuple};

const LONGEST_LINE: usize = 116;
/// Holds the words of a formula together while lines are broken.
const GLUE: char = '\u{a0}';
/// A longer formula may be broken before `and` or `or`.
const LONGEST_GLUED: usize = 60;

struct Writer<'a> {
    rules: &'a Rules,
    checked: &'a CheckedArgument,
    glossary: Glossary,
    lines: Vec<String>,
}

/// The proof, line by line.
pub fn in_words(rules: &Rules, checked: &CheckedArgument) -> Result<Vec<String>> {
    let mut writer = Writer { rules, checked, glossary: Glossary::of(rules)?, lines: Vec::new() };
    let (argument, names) = (checked.argument(), tuple(&writer.glossary.coordinates));
    let (position, next) = (glued(&names), writer.primed(&names));
    if let kinds @ [_, _, ..] = checked.kinds() {
        writer.say(0, format!("Call a position {position} good if it is of one of these kinds:"));
        (0..).zip(kinds).for_each(|(kind, text)| writer.say(1, format!("{} {}", label(kind), glued(text))));
    } else {
        writer.say(0, format!("Call a position {position} good if {}.", glued(checked.condition())));
    }
    writer.say(0, format!("Write {next} for the position after a move."));
    if !argument.identities.is_empty() {
        writer.say(0, format!("Recall that {}.", chain(&argument.identities, ", and so ")));
    }
    writer.ends(argument);
    writer.exits()?;
    writer.replies()?;
    writer.lines.push(String::new());
    writer.say(
        0,
        "So a player who leaves a good position can do so again after any answer, until play ends, and then \
         has won. Hence the player to move loses exactly at the good positions."
            .into(),
    );
    Ok(writer.lines)
}

fn glued(formula: &str) -> String {
    let whole = formula.replace(' ', &GLUE.to_string());
    let links = ["and", "or"].into_iter().filter(|_| formula.len() > LONGEST_GLUED);
    links.fold(whole, |text, link| text.replace(&format!("{GLUE}{link}{GLUE}"), &format!(" {link}{GLUE}")))
}

/// (A), (B) and so on.
fn label(kind: usize) -> String {
    ('A'..='Z').nth(kind).map_or(format!("({})", kind + 1), |letter| format!("({letter})"))
}

fn chain(formulas: &[String], link: &str) -> String {
    Vec::from_iter(formulas.iter().map(|formula| glued(formula))).join(link)
}

/// "a", "a and b", "a, b and c".
fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// How a case begins. Only the first of several applies.
fn opening(kind: Option<usize>, when: &Option<String>, is_first: bool) -> String {
    match (kind.map(label), when) {
        (Some(kind), Some(when)) => format!("From {kind}, if {}: ", glued(when)),
        (Some(kind), None) => format!("From {kind}{}: ", if is_first { "" } else { ", otherwise" }),
        (None, Some(when)) => format!("If {}: ", glued(when)),
        (None, None) if is_first => String::new(),
        (None, None) => "Otherwise: ".into(),
    }
}

/// Starts with a capital unless it follows the opening of a case.
fn after_opening(opening: String, words: String) -> String {
    let mut letters = words.chars();
    let first = letters.next().map(|first| if opening.is_empty() { first.to_ascii_uppercase() } else { first });
    opening.chars().chain(first).chain(letters).collect()
}

fn with_facts(facts: &str, words: String) -> String {
    if facts.is_empty() { words } else { format!("we have {facts}. {}", after_opening(String::new(), words)) }
}

/// The sizes in a spread that has no negative numbers.
fn sizes(spread: &Spread) -> String {
    match spread[..] {
        [[Some(first), None]] => format!("at least {first}"),
        [[Some(0), Some(last @ 1..)]] => format!("at most {last}"),
        _ => {
            let all = members(spread).unwrap_or_default();
            let all = if all.ends_with("..") { format!("{} or more", all.trim_end_matches('.')) } else { all };
            all.rsplit_once(", ").map_or(all.clone(), |(most, last)| format!("{most} or {last}")).replace("..", " to ")
        }
    }
}

fn fall_in_words(quantity: &str, modulus: Option<i64>, by: &Spread) -> String {
    let rise = Spread::from_iter(by.iter().rev().map(|[first, last]| [last, first].map(|end| end.map(|end| -end))));
    let is_natural = |spread: &Spread| spread.first().is_some_and(|range| range[0] >= Some(0));
    let modulo = modulus.map_or(String::new(), |modulus| format!(" modulo {modulus}"));
    match (&by[..], &rise[..]) {
        ([[Some(0), Some(0)]], _) => format!("keeps {quantity}{modulo}"),
        ([[Some(1), None]], _) => format!("lowers {quantity}"),
        (_, [[Some(1), None]]) => format!("raises {quantity}"),
        ([[Some(0), None]], _) => format!("does not raise {quantity}"),
        (_, [[Some(0), None]]) => format!("does not lower {quantity}"),
        _ if gaps(by) == [[Some(0), Some(0)]] => format!("changes {quantity}"),
        _ if is_natural(by) => format!("lowers {quantity} by {}{modulo}", sizes(by)),
        _ if is_natural(&rise) => format!("raises {quantity} by {}", sizes(&rise)),
        _ => match members(&rise) {
            Some(members) => format!("adds a number in {} to {quantity}", glued(&format!("{{{members}}}"))),
            None => format!(
                "adds no number in {} to {quantity}",
                glued(&format!("{{{}}}", members(&gaps(&rise)).unwrap_or_default()))
            ),
        },
    }
}

impl Writer<'_> {
    /// A paragraph at that depth, whose later lines hang.
    fn say(&mut self, depth: usize, words: String) {
        let (margin, hanging) = (" ".repeat(3 * depth), if depth > 0 { "  " } else { "" });
        let lines =
            wrap(words.split(' '), " ", |line| margin.len() + hanging.len() + line.chars().count() <= LONGEST_LINE);
        for (at, line) in lines.iter().enumerate() {
            self.lines.push(format!("{margin}{}{}", if at > 0 { hanging } else { "" }, line.replace(GLUE, " ")));
        }
    }

    fn heading(&mut self, words: &str) {
        self.lines.extend([String::new(), words.into()]);
    }

    /// The same formula about the position after the move.
    fn primed(&self, formula: &str) -> String {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (mut primed, mut rest) = (String::new(), formula);
        while let Some(first) = rest.chars().next() {
            // A heap of a row has a name such as `h[2]`.
            let is_next = |name: &&String| rest.strip_prefix(*name).is_some_and(|tail| !tail.starts_with(is_in_name));
            let name = self.glossary.coordinates.iter().find(is_next);
            let word = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()).max(first.len_utf8());
            let (piece, tail) = rest.split_at(name.map_or(word, String::len));
            primed.extend([piece, if name.is_some() { "'" } else { "" }]);
            rest = tail;
        }
        glued(&primed)
    }

    fn ends(&mut self, Argument { rank, lost, won, .. }: &Argument) {
        self.heading(&match &rank[..] {
            [only] => format!("1. Play ends, since every move lowers {only}."),
            several => format!("1. Play ends, since every move lowers {} in dictionary order.", tuple(several)),
        });
        for (end, verb, verdict) in
            [(lost, "lost", "Such a position is good"), (won, "won", "No such position is good")]
        {
            if let Some(end) = end {
                self.say(1, format!("If {}, play is over and the player to move has {verb}. {verdict}.", glued(end)));
            }
        }
    }

    fn exits(&mut self) -> Result<()> {
        let checked = self.checked;
        self.heading("2. No move leads from a good position to a good one.");
        let all =
            Vec::from_iter(checked.argument().exits.chunk_by(|a, b| (a.rule, &a.amounts) == (b.rule, &b.amounts)));
        if all.is_empty() {
            self.say(1, "Play is over at every good position.".into());
        } else if (0..self.rules.moves.len()).any(|rule| all.iter().all(|exits| exits[0].rule != rule))
            && !checked.symmetry().is_empty()
        {
            self.say(1, "By symmetry, what holds for a move holds for its mirror images.".into());
        }
        for exits in all {
            let Exit { rule, amounts, .. } = &exits[0];
            let settings = self.settings(*rule, amounts)?.map(|settings| format!(", with {settings}"));
            let name = self.name_of(*rule)? + &settings.unwrap_or_default();
            let order =
                if exits.iter().any(|exit| exit.when.is_some()) { ", by the first case that applies" } else { "" };
            self.say(1, format!("The move {name}{order}:"));
            let clauses = checked.lemmas(*rule).map(|(bounds, lemmas)| lemma_clauses(bounds, lemmas));
            if let Some(clauses) = clauses.filter(|clauses| !clauses.is_empty()) {
                self.say(2, format!("Recall that {}.", clauses.join("; and that ")));
            }
            for (at, exit) in exits.iter().enumerate() {
                let is_first = at == 0 || exits[at - 1].kind != exit.kind;
                self.say(2, after_opening(opening(exit.kind, &exit.when, is_first), self.reason(exit)));
            }
        }
        Ok(())
    }

    fn reason(&self, Exit { facts, changes, after, .. }: &Exit) -> String {
        let effect = self.effect(changes);
        let reason = match (after.is_empty(), changes.is_empty()) {
            (true, true) => "the move is not possible.".into(),
            (true, false) => format!("the move {effect}, and no other good position fits that."),
            (false, true) => format!("after the move, {}.", self.breaches(after)),
            (false, false) => format!("the move {effect}, so {}.", self.breaches(after)),
        };
        with_facts(&chain(facts, " and "), reason)
    }

    /// What holds after a move, and which kinds that rules out.
    fn breaches(&self, after: &[String]) -> String {
        let firsts = (0..after.len()).filter(|&kind| !after[..kind].contains(&after[kind]));
        let clause = |first: usize| {
            let kinds = Vec::from_iter((0..after.len()).filter(|&kind| after[kind] == after[first]).map(label));
            let verdict = if kinds.len() == after.len() {
                "is not good".into()
            } else {
                format!("rules out{GLUE}{}", listed(&kinds))
            };
            format!("{}, which {verdict}", self.primed(&after[first]))
        };
        Vec::from_iter(firsts.map(clause)).join("; ")
    }

    fn effect(&self, changes: &[Change]) -> String {
        let (mut heaps, mut kept, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for change in changes {
            match change {
                Change::Falls { quantity, modulus: None, by } if *by == [[Some(0); 2]] => kept.push(glued(quantity)),
                Change::Falls { quantity, modulus, by } => others.push(fall_in_words(&glued(quantity), *modulus, by)),
                Change::Becomes { quantity, value } => {
                    heaps.extend((self.glossary.coordinates.get(heaps.len()) == Some(quantity)).then_some(value));
                    others.push(format!("makes {}", glued(&format!("{} == {value}", self.primed(quantity)))));
                }
            }
        }
        if heaps.len() == changes.len() && heaps.len() == self.glossary.coordinates.len() {
            return format!("can only lead to {}", glued(&tuple(heaps)));
        }
        others.extend(kept.first().map(|_| format!("keeps {}", listed(&kept))));
        listed(&others)
    }

    fn replies(&mut self) -> Result<()> {
        let checked = self.checked;
        self.heading("3. From any other position where play goes on, some move leads to a good one.");
        let (replies, names) = (&checked.argument().replies, &self.glossary.coordinates);
        let order = |class: &Vec<usize>| Vec::from_iter(class.iter().map(|&axis| &*names[axis])).join(" >= ");
        let orders = Vec::from_iter(checked.symmetry().iter().map(order));
        let notes = [
            orders.first().map(|_| format!("By symmetry, let {}.", chain(&orders, " and "))),
            match &replies[..] {
                [] => Some("There is no such position.".into()),
                [only] => only.when.as_ref().map(|when| format!("As the position is not good, {}.", glued(when))),
                _ => Some("One of these cases applies. Use the first.".into()),
            },
        ];
        notes.into_iter().flatten().reduce(|a, b| a + " " + &b).into_iter().for_each(|notes| self.say(1, notes));
        for reply in replies {
            let opening = if replies.len() == 1 { String::new() } else { opening(None, &reply.when, false) };
            self.say(1, after_opening(opening, self.reply(reply)?));
        }
        Ok(())
    }

    fn reply(&self, Reply { facts, rule, amounts, factor, target, kind, .. }: &Reply) -> Result<String> {
        let (target, after) = (glued(&tuple(target)), self.primed(&self.checked.kinds()[*kind]));
        let how = match (self.settings(*rule, amounts)?, self.result_of(*rule)?) {
            _ if let Some([_, which, why]) = factor.as_ref().map(|factor| factor_words(self.rules, factor)) => {
                let names = Vec::from_iter(self.variables(&self.rules.moves[*rule])?.into_iter().map(|each| each.1));
                let place = self.result_of(*rule)?.map(|result| format!(" in {result}")).unwrap_or_default();
                format!("let {}{place} be {which}. There is one, since {why}", names.concat())
            }
            (Some(settings), _) if self.rules.moves.len() == 1 && self.is_as_written(*rule) => {
                format!("take {settings}, which leads to {target}")
            }
            (Some(settings), Some(result)) => format!("take {settings} in {result}, which leads to {target}"),
            _ => format!("move to {target}"),
        };
        let verdict =
            if self.checked.kinds().len() > 1 { format!("of kind{GLUE}{}", label(*kind)) } else { "good".into() };
        Ok(with_facts(&chain(facts, ", so "), format!("{how}. Then {after}, which is {verdict}.")))
    }

    fn settings(&self, rule: usize, amounts: &[String]) -> Result<Option<String>> {
        let named = self.variables(&self.rules.moves[rule])?.into_iter().zip(amounts);
        let settings = Vec::from_iter(named.map(|((_, name), amount)| glued(&format!("{name} = {amount}"))));
        Ok((!settings.is_empty()).then(|| listed(&settings)))
    }

    /// Mirror images are not, nor are the rules for a given number of heaps.
    fn is_as_written(&self, index: usize) -> bool {
        let moves = &self.rules.moves;
        self.rules.source.heaps.is_none() && moves[..index].iter().all(|earlier| earlier.span != moves[index].span)
    }

    /// The slot and the name of each of the rule's variables.
    fn variables(&self, rule: &MoveRule) -> Result<Vec<(usize, String)>> {
        let statement = parse_rules(&self.rules.source.text)?.1.into_iter().find(|line| line.span == rule.span);
        let (slots, mut names) = (slots(rule), Vec::new());
        if let Some(StatementKind::Move(written)) = statement.map(|line| line.says) {
            names.extend(written.clauses.loops.into_iter().flat_map(|(names, _)| names).map(|name| name.text));
        }
        // For a given number of heaps, some loops have been written out.
        if names.len() != slots.len() {
            let letters = ["k", "j", "i"].map(String::from).into_iter().chain((1..).map(|number| format!("k{number}")));
            names = letters.filter(|name| !self.glossary.has(name)).take(slots.len()).collect();
        }
        Ok(slots.into_iter().zip(names).collect())
    }

    /// The rule as it was written, or else what it leaves.
    fn name_of(&self, index: usize) -> Result<String> {
        let (moves, span) = (&self.rules.moves, self.rules.moves[index].span);
        let written = on_one_line(self.rules.text_of(span))?;
        let written = written.get("move".len()..).unwrap_or_default().trim();
        let form = moves[..=index].iter().filter(|rule| rule.span == span).count();
        Ok(match self.result_of(index)? {
            _ if self.is_as_written(index) => written.into(),
            result => result.unwrap_or(format!("{written}, in its form number {form}")),
        })
    }

    fn result_of(&self, index: usize) -> Result<Option<String>> {
        let rule = &self.rules.moves[index];
        let speller = Speller { glossary: &self.glossary, variables: &self.variables(rule)? };
        let result = Vec::from_iter(rule.result[0].coordinates.iter().map(|heap| Form::of(heap).expr()));
        Ok(speller.exprs(&result).map(|heaps| glued(&format!("({})", heaps.join(", ")))))
    }
}

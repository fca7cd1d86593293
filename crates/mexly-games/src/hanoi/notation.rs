//! Games and positions as text: the parameters, and the disks on each peg, as in `3..5/2/1 last=1`.

use std::ops::RangeInclusive;

use mexly_context::{Context, Error, Result, Span, message};
use mexly_numbers::Int;
use mexly_rules::{Argument, parse_number};

use super::board::{DiskState, Hanoi, HanoiPosition};
use super::weights::Weights;

const MOST_DISKS: usize = 1_000_000;
const MOST_PEGS: usize = 100;

pub const PARAMETERS: &[(&str, &str)] = &[("disks", "3"), ("pegs", "3"), ("ending", "1"), ("weights", "none")];

const EXAMPLE: &str = "list the disks of each peg, with 0 for none, as in `2,3/0/1 last=1`; disk 1 is the smallest";
const SETTINGS: &str = "after the pegs come last=DISK, largest=moved and, with weights, lead=NUMBER";
const ENDINGS: &str = "the endings are 1 to 5; {GamePage} describes them";

impl Hanoi {
    /// `arguments` are those of [`PARAMETERS`], in that order.
    pub(super) fn new(arguments: &[Argument], misere: bool, context: &Context) -> Result<Self> {
        let [disks, pegs, ending, weights] = std::array::from_fn(|index| arguments[index].value.trim());
        let disks = count("disks", disks, 1..=MOST_DISKS, context)?;
        let pegs = count("pegs", pegs, 3..=MOST_PEGS, context)? as u8;
        let (goal, largest_must_move) = match ending.to_ascii_uppercase().trim_start_matches("EC") {
            "1" => (Some(3), false),
            "2" => (Some(1), true),
            "3" => (Some(1), false),
            "4" => (None, true),
            "5" => (None, false),
            _ => return Err(Error::input(format!("there is no ending `{ending}`")).help(message!(ENDINGS))),
        };
        if disks == 1 && goal == Some(1) {
            return Err(Error::input("endings 2 and 3 need at least two disks: one disk alone has no legal move")
                .help("add a disk, or use ending 1, 4 or 5"));
        }
        let weights = (weights != "none").then(|| Weights::parse(weights)).transpose()?;
        if weights.is_some() && pegs != 3 {
            return Err(Error::input("weights are for three pegs").help("leave out either the pegs or the weights"));
        }
        if weights.is_some() && misere {
            return Err(Error::input("a scoring game has no misere form").help("negate the weights instead"));
        }
        Ok(Self { disks, pegs, goal, largest_must_move, weights, misere })
    }

    pub(super) fn format_turn(&self, HanoiPosition { state, lead }: &HanoiPosition) -> String {
        let stacks: Vec<String> = state.stacks(self.pegs).iter().map(|stack| format_stack(stack)).collect();
        let mut words = vec![stacks.join("/")];
        words.extend(state.last.map(|disk| format!("last={disk}")));
        if self.largest_must_move && !state.largest_must_move && state.pegs.last() == Some(&1) {
            words.push("largest=moved".to_owned());
        }
        let weights = self.weights.as_ref().filter(|_| !lead.is_zero());
        words.extend(weights.map(|weights| format!("lead={}", weights.value(lead))));
        words.join(" ")
    }

    pub(super) fn parse_turn(&self, text: &str) -> Result<HanoiPosition> {
        let place = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            Span::new(start, start + part.len())
        };
        let settings_start =
            text.split_whitespace().find(|word| word.contains('=')).map_or(text.len(), |word| place(word).start);
        let (stacks, settings) = text.split_at(settings_start);
        let mut turn = HanoiPosition { state: self.start(), lead: Int::ZERO };
        if !stacks.trim().is_empty() {
            self.place_disks(stacks, &mut turn.state, place).map_err(|error| error.at(place(stacks.trim())))?;
        }
        let mut seen = Vec::new();
        for word in settings.split_whitespace() {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            if seen.contains(&name) {
                return Err(Error::input(format!("`{name}` is given twice")).at(place(word)));
            }
            seen.push(name);
            self.apply_setting(name, value, &mut turn).map_err(|error| error.at(place(word)))?;
        }
        self.settle(&mut turn.state).map_err(|error| error.at(place(text.trim())))?;
        Ok(turn)
    }

    fn place_disks(&self, stacks: &str, state: &mut DiskState, place: impl Fn(&str) -> Span) -> Result<()> {
        let count = stacks.split(['/', '|']).count();
        if count != usize::from(self.pegs) {
            let fault = format!("this game has {} pegs, and the position {count}", self.pegs);
            return Err(Error::input(fault).help(EXAMPLE));
        }
        state.pegs.fill(0);
        for (peg, stack) in (1..).zip(stacks.split(['/', '|'])) {
            for item in stack.split([',', ' ', '\t', '\r', '\n']).filter(|item| !["", "0", "-"].contains(item)) {
                let (a, b) = item.split_once("..").unwrap_or((item, item));
                let disk = |text| self.parse_disk(text).map_err(|error| error.at(place(item)));
                let (a, b) = (disk(a)?, disk(b)?);
                for disk in a.min(b)..=a.max(b) {
                    if std::mem::replace(&mut state.pegs[disk as usize - 1], peg) != 0 {
                        return Err(Error::input(format!("disk {disk} is listed twice")).at(place(item)));
                    }
                }
            }
        }
        let Some(index) = state.pegs.iter().position(|&peg| peg == 0) else { return Ok(()) };
        Err(Error::input(format!("disk {} is on no peg", index + 1)).help(EXAMPLE))
    }

    fn parse_disk(&self, text: &str) -> Result<u32> {
        let disk = text.parse().ok().filter(|&disk| (1..=self.disks).contains(&(disk as usize)));
        disk.ok_or_else(|| Error::input(format!("`{text}` is not one of the disks 1 to {}", self.disks)).help(EXAMPLE))
    }

    fn apply_setting(&self, name: &str, value: &str, turn: &mut HanoiPosition) -> Result<()> {
        match (name, value, &self.weights) {
            ("last", ..) => turn.state.last = Some(self.parse_disk(value)?),
            ("largest", "moved", _) => turn.state.largest_must_move = false,
            ("lead", _, Some(weights)) => turn.lead = weights.parse_units(value)?,
            _ => return Err(Error::input("this is no part of a Hanoi position").help(SETTINGS)),
        }
        Ok(())
    }

    /// Fills in what the disks imply, and refuses what play cannot produce.
    fn settle(&self, state: &mut DiskState) -> Result<()> {
        state.largest_must_move &= state.pegs.last() == Some(&1) && state.last != Some(self.disks as u32);
        if state.is_tower() && state.pegs[0] != 1 {
            state.last.get_or_insert(1);
        }
        if let Some(last) = state.last.filter(|&last| self.shifts(state).iter().all(|step| step.disk != last)) {
            return Err(Error::input(format!("disk {last} cannot just have moved: it could not move back")));
        }
        if state.is_over() && !self.may_end(state) {
            return Err(Error::input("this ending does not allow the tower to be completed here"));
        }
        Ok(())
    }
}

/// From the top, with three or more consecutive disks as a range.
fn format_stack(stack: &[u32]) -> String {
    let runs = stack.chunk_by(|lower, upper| *lower == upper + 1).rev().map(|run| match run {
        [bottom, _, .., top] => format!("{top}..{bottom}"),
        [bottom, top] => format!("{top},{bottom}"),
        _ => run[0].to_string(),
    });
    if stack.is_empty() { "0".to_owned() } else { runs.collect::<Vec<_>>().join(",") }
}

fn count(name: &str, text: &str, allowed: RangeInclusive<usize>, context: &Context) -> Result<usize> {
    let number = parse_number(text, name, context)?;
    if number < (*allowed.start()).into() {
        return Err(Error::input(format!("{name} must be at least {}, not {text}", allowed.start())));
    }
    let number = usize::try_from(number).ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| Error::too_large(format!("Hanoi can have at most {} {name}", allowed.end())))
}

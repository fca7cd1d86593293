//! Positions as text: the disks on each peg, as in `3..5/2/1 last=1`.

use mexly_context::{Error, Result, Span};
use mexly_numbers::Int;

use super::board::{Hanoi, State, Turn};

const EXAMPLE: &str = "list the disks of each peg, with 0 for none, as in `2,3/0/1 last=1`; disk 1 is the smallest";

impl Hanoi {
    pub(super) fn format_turn(&self, Turn { state, lead }: &Turn) -> String {
        let stacks: Vec<String> = state.stacks(self.pegs).iter().map(|stack| format_stack(stack)).collect();
        let mut words = vec![stacks.join("/")];
        words.extend(state.last.map(|disk| format!("last={disk}")));
        if self.goal.largest_must_move && !state.largest_must_move && state.pegs.last() == Some(&1) {
            words.push("largest=moved".to_owned());
        }
        words.extend(
            self.weights.iter().filter(|_| !lead.is_zero()).map(|weights| format!("lead={}", weights.value(lead))),
        );
        words.join(" ")
    }

    pub(super) fn parse_turn(&self, text: &str) -> Result<Turn> {
        let place = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            Span::new(start, start + part.len())
        };
        let settings_start =
            text.split_whitespace().find(|word| word.contains('=')).map_or(text.len(), |word| place(word).start);
        let (stacks, settings) = text.split_at(settings_start);
        let mut turn = Turn { state: self.start(), lead: Int::ZERO };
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

    fn place_disks(&self, stacks: &str, state: &mut State, place: impl Fn(&str) -> Span) -> Result<()> {
        let count = stacks.split(['/', '|']).count();
        if count != usize::from(self.pegs) {
            return Err(
                Error::input(format!("this game has {} pegs, and the position {count}", self.pegs)).help(EXAMPLE)
            );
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
        match state.pegs.iter().position(|&peg| peg == 0) {
            Some(index) => Err(Error::input(format!("disk {} is on no peg", index + 1)).help(EXAMPLE)),
            None => Ok(()),
        }
    }

    fn parse_disk(&self, text: &str) -> Result<u32> {
        let disk = text.parse().ok().filter(|&disk| (1..=self.disks).contains(&(disk as usize)));
        disk.ok_or_else(|| Error::input(format!("`{text}` is not one of the disks 1 to {}", self.disks)).help(EXAMPLE))
    }

    fn apply_setting(&self, name: &str, value: &str, turn: &mut Turn) -> Result<()> {
        match (name, value, &self.weights) {
            ("last", ..) => turn.state.last = Some(self.parse_disk(value)?),
            ("largest", "moved", _) => turn.state.largest_must_move = false,
            ("lead", _, Some(weights)) => turn.lead = weights.parse_units(value)?,
            _ => {
                return Err(Error::input("this is no part of a Hanoi position")
                    .help("after the pegs come last=DISK, largest=moved and, with weights, lead=NUMBER"));
            }
        }
        Ok(())
    }

    /// Fills in what the disks imply, and refuses what play cannot produce.
    fn settle(&self, state: &mut State) -> Result<()> {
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

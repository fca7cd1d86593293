//! The colours of a board, and the legend that explains them.

use mexly_rules::{Conventions, Play};
use mexly_solve::Outcome;

use super::View;
use super::geometry::{Blend, Sample};
use super::marks::Mark;
use mexly_draw::axes::numeral;
use mexly_draw::color::{BALANCE, BLUE, Color, DEPTH, ORANGE, PAPER, PINK, RULE, SKY, VERMILION, WHITE};
use mexly_draw::legend::LegendKey;

pub const LOSES: &str = "player to move loses (P)";
/// Each with its meaning, in the order of a legend.
const OUTCOMES: [(Option<Outcome>, &str); 6] = [
    (Some(Outcome::P), LOSES),
    (Some(Outcome::N), "player to move wins (N)"),
    (Some(Outcome::L), "Left wins (L)"),
    (Some(Outcome::R), "Right wins (R)"),
    (Some(Outcome::D), "draw (D)"),
    (None, "unknown"),
];
const NAVY: Color = Color::hex(0x161c4f);

/// Palaces from the nearest to the threshold to the furthest, in the warm colours that papers use.
const PALACES: &[Color] = &[Color::hex(0xb0621b), Color::hex(0xf0a830), Color::hex(0xffe27a), Color::hex(0xfff6cf)];
/// Palace numbers k, k + 1, k + 2, and any more.
const COURTS: [Color; 4] = [Color::hex(0x0d0d16), Color::hex(0x2b63c9), Color::hex(0xa98bf0), Color::hex(0xe6ddff)];

/// Learns the range of a board's marks as they pass.
pub struct ColorScheme {
    view: View,
    conventions: Conventions,
    is_difference: bool,
    /// Only some positions are marked, and must stand out against the white of the rest.
    is_filtered: bool,
    range: Option<[i128; 2]>,
    /// The outcomes seen so far. N-positions may never be sampled, so they are taken for granted.
    outcomes: Vec<Option<Outcome>>,
    pub unknown: u128,
}

impl ColorScheme {
    pub fn new(view: View, conventions: Conventions, is_difference: bool, is_filtered: bool) -> Self {
        let outcomes = vec![Some(Outcome::N)];
        Self { view, conventions, is_difference, is_filtered, range: None, outcomes, unknown: 0 }
    }

    pub fn losing_color(&self) -> Color {
        match self.view {
            View::Values => VERMILION,
            View::Outcomes => NAVY,
            View::PalaceNumbers => PALACES[1],
        }
    }

    #[inline]
    pub fn sample(&mut self, mark: Mark) -> Sample {
        if let Some(number) = mark.number() {
            let [least, most] = self.range.unwrap_or([number; 2]);
            self.range = Some([least.min(number), most.max(number)]);
        }
        if let Mark::Outcome(outcome) = mark {
            self.unknown += u128::from(outcome.is_none());
            if !self.outcomes.contains(&outcome) {
                self.outcomes.push(outcome);
            }
        }
        let present = |is_losing, amounts| Sample::Present { is_losing, amounts };
        match mark {
            Mark::Absent => Sample::Absent,
            Mark::Grundy(0) | Mark::Outcome(Some(Outcome::P)) => present(true, [0.0; 3]),
            Mark::Outcome(outcome) => painted(outcome_color(outcome)),
            Mark::Surplus(surplus) => present(surplus < 0, offset(self.palace_color(surplus.into()))),
            Mark::Grundy(_) | Mark::Stops(_) => present(false, [mark.number().unwrap_or(0) as f32, 0.0, 0.0]),
        }
    }

    /// The sample for a cell that two games mark.
    pub fn contrast(&mut self, first: Mark, second: Mark) -> Sample {
        match (first, second) {
            (Mark::Absent, _) | (_, Mark::Absent) => Sample::Absent,
            (Mark::Outcome(None), _) | (_, Mark::Outcome(None)) => self.sample(Mark::Outcome(None)),
            (Mark::Grundy(_) | Mark::Stops(_), _) => painted(match first.number().cmp(&second.number()) {
                std::cmp::Ordering::Equal => PAPER,
                std::cmp::Ordering::Greater => BLUE,
                std::cmp::Ordering::Less => VERMILION,
            }),
            _ if first == second => self.sample(first),
            (Mark::Surplus(_), _) => painted(WHITE),
            _ => painted(VERMILION),
        }
    }

    /// Outside the first corner, palaces are within 3 of the threshold, so each of those has a colour of its own.
    fn palace_color(&self, surplus: i128) -> Color {
        match surplus {
            0.. => COURTS[surplus.min(3) as usize],
            -3..0 => PALACES[(-surplus - 1) as usize],
            _ => PALACES[2].mix(PALACES[3], (-surplus - 3) as f32 / (self.conventions.block as f32 - 2.0).max(1.0)),
        }
    }

    /// Grundy value 0 has its own colour, so their scale starts at 1.
    fn heat_range(&self) -> [i128; 2] {
        let [least, most] = self.range.unwrap_or_default();
        if self.conventions.play == Play::Scoring { [least, most] } else { [least.max(1), most.max(1)] }
    }

    fn heat_color(&self, number: f32) -> Color {
        let [least, most] = self.heat_range().map(|end| end as f32);
        let palest = if self.is_filtered { 0.45 } else { 0.0 };
        match least < 0.0 {
            true => Color::along(BALANCE, 0.5 + 0.5 * number / most.max(-least)),
            false => Color::along(DEPTH, palest + (1.0 - palest) * (number - least) / (most - least).max(2.0)),
        }
    }

    pub fn color(&self, blend: &Blend) -> Color {
        // Palaces have colours of their own in the mean. Other P-positions add nothing to it.
        let (counted, emphasis) = match self.view {
            _ if blend.losing == 0.0 => (1.0, 0.0),
            View::PalaceNumbers => (1.0, 0.3 * (1.0 - blend.losing).powi(2)),
            _ => ((1.0 - blend.losing).max(f32::EPSILON), 0.4 + 0.6 * blend.losing),
        };
        let mean = blend.amounts.map(|amount| amount / counted);
        let rest = match self.view == View::Values && !self.is_difference {
            true => self.heat_color(mean[0]),
            false => Color::from_channels([0, 1, 2].map(|channel| PAPER.channels()[channel] + mean[channel])),
        };
        let stands_out = blend.losing > 0.0 || self.is_filtered && blend.present > 0.0;
        let presence = if stands_out { 1.0 } else { blend.present };
        WHITE.mix(rest.mix(self.losing_color(), emphasis), presence)
    }

    /// What a large cell shows in words.
    pub fn label(&self, mark: Mark) -> String {
        let threshold = i128::from(self.conventions.block) + 1;
        match mark {
            Mark::Absent | Mark::Outcome(Some(Outcome::N)) => String::new(),
            Mark::Outcome(outcome) => outcome.map_or("?".to_owned(), |outcome| outcome.to_string()),
            Mark::Surplus(surplus) => numeral(i128::from(surplus) + threshold),
            Mark::Grundy(_) | Mark::Stops(_) => numeral(mark.number().unwrap_or(0)),
        }
    }

    pub fn subject(&self) -> String {
        match self.view {
            View::Values if self.conventions.play == Play::Scoring => "Left's final lead when Left starts".to_owned(),
            View::Values => "Grundy values".to_owned(),
            View::Outcomes => "Who wins".to_owned(),
            View::PalaceNumbers => "Palace numbers: how many options are P-positions".to_owned(),
        }
    }

    pub fn legend(&self) -> Vec<LegendKey> {
        let [least, most] = self.range.unwrap_or_default();
        let bar = |name| LegendKey::bar(name, self.heat_range(), |number| self.heat_color(number as f32));
        let mut keys = Vec::new();
        match self.view {
            View::Values if self.is_difference => {
                let meanings = [(PAPER, "equal"), (BLUE, "larger in the first"), (VERMILION, "larger in the second")];
                keys.extend(meanings.map(|(color, meaning)| LegendKey::swatch(color, meaning)));
            }
            View::Values if self.conventions.play == Play::Scoring => keys.push(bar("leads")),
            View::Values => {
                keys.extend((least == 0).then(|| LegendKey::swatch(VERMILION, &format!("0: {LOSES}"))));
                keys.extend((most > 0).then(|| bar("values")));
            }
            View::Outcomes => {
                keys = outcome_keys(&self.outcomes);
                keys.extend(self.is_difference.then(|| LegendKey::swatch(VERMILION, "the games differ")));
            }
            View::PalaceNumbers => {
                let number = |surplus: i128| self.label(Mark::Surplus(surplus as i64));
                keys.extend((least.max(-4)..=most.min(3)).map(|surplus| match surplus {
                    -4 => LegendKey::Swatch(self.palace_color((least - 4) / 2), format!("≤ {}", number(-4))),
                    3 => LegendKey::Swatch(self.palace_color(3), format!("≥ {}", number(3))),
                    _ => LegendKey::Swatch(self.palace_color(surplus), number(surplus)),
                }));
                keys.extend(self.is_difference.then(|| LegendKey::swatch(WHITE, "the games differ")));
            }
        }
        keys
    }
}

fn painted(color: Color) -> Sample {
    Sample::Present { is_losing: false, amounts: offset(color) }
}

/// Measured from the colour of N-positions, which may never be sampled.
fn offset(color: Color) -> [f32; 3] {
    [0, 1, 2].map(|channel| color.channels()[channel] - PAPER.channels()[channel])
}

pub fn outcome_color(outcome: Option<Outcome>) -> Color {
    match outcome {
        Some(Outcome::P) => NAVY,
        Some(Outcome::N) => PAPER,
        Some(Outcome::L) => SKY,
        Some(Outcome::R) => ORANGE,
        Some(Outcome::D) => PINK,
        None => RULE,
    }
}

pub fn outcome_keys(seen: &[Option<Outcome>]) -> Vec<LegendKey> {
    let seen = OUTCOMES.into_iter().filter(|(outcome, _)| seen.contains(outcome));
    seen.map(|(outcome, meaning)| LegendKey::swatch(outcome_color(outcome), meaning)).collect()
}

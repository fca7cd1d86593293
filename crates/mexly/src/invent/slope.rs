//! The Beatty pairs of a slope, given exactly or as a decimal.

use mexly_context::{Context, Control, Error, Result, message};
use mexly_numbers::{Int, Quadratic};
use mexly_rules::{Argument, ParameterValue, Rules, RulesSource};

use super::board::{HeapBox, Point, Wanted};

const MOST_CHARACTERS: usize = 1000;
const FORMS: &str = "write a quadratic irrational exactly, as in phi or (1 + sqrt(3))/2, and any other as a decimal, \
                     as in 1.5707963268 for pi/2";

impl Wanted {
    /// The pairs (floor(n*alpha), floor(n*beta)) with 1/alpha + 1/beta = 1, in both orders, for heaps up to `last`.
    /// The slope alpha is in the rule language, or is a decimal, which stands for any irrational that starts with, or
    /// rounds to, its digits.
    pub fn from_slope_text(slope: &str, last: u64, context: &Context) -> Result<Self> {
        let slope = slope.split_whitespace().collect::<Vec<_>>().join(" ");
        if slope.len() > MOST_CHARACTERS {
            return Err(Error::input(format!("a slope has at most {MOST_CHARACTERS} characters")));
        }
        let (name, [low, high]) = match decimal_bounds(&slope) {
            Some(bounds) => (format!("{slope}..."), bounds),
            None => exact(&slope, context).map(|alpha| (alpha.to_string(), [alpha.clone(), alpha]))?,
        };
        let (board, points) = (HeapBox::new(&[last, last])?, beatty_pairs(&low, last)?);
        if points != beatty_pairs(&high, last)? {
            let digits = name.trim_end_matches('.');
            let message = format!("the digits of {digits} do not settle the Beatty pairs of heaps up to {last}");
            let help = message!("give more digits of the irrational slope, or lower {Bound}");
            return Err(Error::input(message).help(help));
        }
        let points = points.iter().flat_map(|point| board.arrangements(point)).collect();
        Ok(Self::new(board, points, format!("(0, 0) and the Beatty pairs of the slope {name}, in either order")))
    }
}

/// The least and the greatest number that `text` can stand for, if it is a decimal.
fn decimal_bounds(text: &str) -> Option<[Quadratic; 2]> {
    let (whole, fraction) = text.trim_end_matches(['.', '…']).split_once('.')?;
    let digits = format!("{whole}{fraction}");
    let halves = digits.parse::<Int>().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))? * 2;
    let half_unit = Quadratic::from(Int::from(10).pow(fraction.len()) * 2).reciprocal()?;
    Some([half_unit.scaled(&(&halves - 1)), half_unit.scaled(&(halves + 2))])
}

fn exact(text: &str, context: &Context) -> Result<Quadratic> {
    let statement = RulesSource {
        text: "game beatty(n); param slope = phi; move (n - 1)".into(),
        arguments: vec![Argument { name: None, value: text.into() }],
        ..RulesSource::default()
    };
    let rules = Rules::compile(statement, context.name(Control::Slope), context).map_err(|error| error.help(FORMS))?;
    match rules.parameter("slope") {
        Some(ParameterValue::Real(slope)) if !slope.is_rational() => Ok(slope.clone()),
        _ => {
            Err(Error::input(format!("the slope {text} is rational, so its two Beatty sequences overlap")).help(FORMS))
        }
    }
}

fn beatty_pairs(slope: &Quadratic, last: u64) -> Result<Vec<Point>> {
    let excess = slope.minus(&Int::ONE.into()).filter(|excess| excess.sign().is_gt());
    let Some(complement) = excess.and_then(|excess| slope.times(&excess.reciprocal()?)) else {
        return Err(Error::input("the slope must be above 1").help(FORMS));
    };
    let term = |slope: &Quadratic, n: u64| {
        u32::try_from(slope.floor_times(&n.into())).ok().filter(|&heap| u64::from(heap) <= last)
    };
    Ok((1..).map_while(|n| Some([term(slope, n)?, term(&complement, n)?, 0, 0])).collect())
}

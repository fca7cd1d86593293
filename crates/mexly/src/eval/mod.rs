//! The calculator, with the positions of games as values.

mod positions;

pub use mexly_values::calculator::{Calculator, Reply};
pub use mexly_values::{Corner, GameValue, Style, Thermograph};
pub use positions::{CalculatorSettings, OpenGame};

/// A calculator in which the positions of games are values too.
///
/// ```
/// use mexly::{Context, eval};
///
/// let (mut calculator, context) = (eval::calculator(eval::CalculatorSettings::default()), Context::default());
/// calculator.evaluate("x = golden_nugget(8) + nim(2)", &context)?;
/// assert_eq!(calculator.evaluate("temperature(x)", &context)?.text, "1/4");
/// # Ok::<(), mexly::Error>(())
/// ```
pub fn calculator(options: CalculatorSettings) -> Calculator {
    let scoring = options.scoring;
    Calculator::new(Box::new(positions::Positions::new(options)), scoring)
}

//! A formula that ends a clause, laid out over several lines if it is a choice or has several alternatives.

use mexly_rules::syntax::{Term, TermKind};

use super::{IN_THE_RULES, Math, Typesetter};

/// A display cannot break, so larger ones are set as lines of text.
const MOST_DISPLAYED_CASES: usize = 12;
const WIDEST_DISPLAY: usize = 54;
/// Alternatives that fit into this together stay in their sentence.
const WIDEST_ALTERNATIVES: usize = 60;

/// The next sentence must not run on from the last line.
fn after_lines(stop: &str) -> &str {
    if stop == "." { ".\n" } else { stop }
}

impl Typesetter<'_> {
    /// One on each line.
    pub(super) fn numbered(alternatives: impl IntoIterator<Item = String>, stop: &str) -> String {
        let lines = (1..).zip(alternatives).map(|(number, line)| format!("\n\\\\ \\quad ({number}) {line}"));
        format!(" one of these holds:{}{}", Vec::from_iter(lines).join(";"), after_lines(stop))
    }

    /// With `stop` after it. A display starts with `subject`, if there is one.
    pub(super) fn laid_out(&self, term: &Term, subject: Option<Math>, stop: &str) -> String {
        let whole = |term| self.set(term, &IN_THE_RULES, false).0;
        let (mut branches, mut last) = (Vec::new(), term);
        while let TermKind::If(terms) = &last.form {
            branches.push((whole(&terms[1]), whole(&terms[0])));
            last = &terms[2];
        }
        match (whole(last), &term.form) {
            (last, _) if !branches.is_empty() => cases(subject, &branches, &last, stop),
            (all, TermKind::Or(terms)) if all.width() > WIDEST_ALTERNATIVES => {
                Self::numbered(terms.iter().map(|term| whole(term).to_string()), stop)
            }
            (all, _) => format!(" {all}{stop}"),
        }
    }
}

/// The first branch whose condition holds is the one that counts.
fn cases(subject: Option<Math>, branches: &[(Math, Math)], last: &Math, stop: &str) -> String {
    let lead = if subject.is_some() { "as follows" } else { "the following holds" };
    let subject = subject.map(|subject| subject + Math::operator("=")).unwrap_or_default();
    let link = |place| if place == 0 { "if" } else { "else, if" };
    let results = branches.iter().map(|branch| &branch.0).chain([last]).map(Math::width).max().unwrap_or(0);
    let conditions = branches.iter().enumerate().map(|(place, branch)| link(place).len() + branch.1.width());
    let is_narrow = subject.width() + results + conditions.fold("otherwise".len(), usize::max) <= WIDEST_DISPLAY;
    let branches = branches.iter().enumerate();
    if is_narrow && branches.len() < MOST_DISPLAYED_CASES {
        let row = |(place, (result, when)): (usize, &(Math, Math))| {
            format!("  {} & \\text{{{} }} {}, \\\\\n", result.bare(), link(place), when.bare())
        };
        let (subject, rows, last) = (subject.bare(), String::from_iter(branches.map(row)), last.bare());
        return format!(
            "\n\\[\n{subject}\\begin{{cases}}\n{rows}  {last} & \\text{{otherwise{stop}}}\n\\end{{cases}}\n\\]"
        );
    }
    let line = |(place, (result, when)): (usize, &(Math, Math))| {
        format!("\n\\\\ \\quad {} {when}, then {result};", link(place))
    };
    format!(" {lead}:{}\n\\\\ \\quad otherwise {last}{}", String::from_iter(branches.map(line)), after_lines(stop))
}

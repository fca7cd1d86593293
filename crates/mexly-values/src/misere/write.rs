//! Writes a misere form in Conway's notation. The text depends on the game alone, not on the store's history.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use mexly_context::Result;

use super::{MisereForm, MisereForms};
use crate::Style;

/// The most characters of a game that is written without names.
const LONGEST_UNNAMED: usize = 2000;
/// In a longer one, the subgames with more than this many get names.
const LONGEST_IN_PLACE: usize = 32;

/// How a form that is no Nim heap is made of smaller ones.
enum Shape {
    /// A game plus a Nim heap of 1, 2 or 3.
    Plus(MisereForm, u32),
    Options(Vec<MisereForm>),
}

/// A game as it stands among the options of another.
#[derive(Clone)]
struct Compact {
    base: String,
    subscripts: String,
}

impl Compact {
    fn write(&self, style: Style) -> String {
        let Self { base, subscripts } = self;
        match (subscripts.len(), style) {
            (0, _) => base.clone(),
            (1, Style::Text) => format!("{base}_{subscripts}"),
            _ => format!("{base}_{{{}}}", subscripts.replace('#', style.pick("#", "\\#"))),
        }
    }

    /// As a value of its own.
    fn starred(&self, style: Style) -> String {
        let text = self.write(style);
        let bare = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(&text);
        match bare {
            "0" => bare.to_owned(),
            _ => format!("{}{}", style.pick("*", "{\\ast}"), if bare == "1" { "" } else { bare }),
        }
    }
}

struct Writer {
    style: Style,
    compact: HashMap<MisereForm, Compact>,
    names: HashMap<MisereForm, String>,
}

impl Writer {
    fn compact(&self, form: MisereForm) -> Option<Compact> {
        let heap = |base| Some(Compact { base, subscripts: String::new() });
        match form.0 {
            _ if form.node().is_some() => self.compact.get(&form).cloned(),
            size @ ..10 => heap(size.to_string()),
            size => heap(format!("[{size}]")),
        }
    }

    /// Gives each form its compact text, unless that is longer than `longest`.
    fn shorten(&mut self, shapes: &[(MisereForm, Shape)], longest: usize) {
        self.compact.clear();
        for (form, shape) in shapes {
            let marked =
                |form, mark: String| self.compact(form).map(|it| Compact { subscripts: it.subscripts + &mark, ..it });
            let text = match shape {
                Shape::Plus(game, heap) => marked(*game, heap.to_string()),
                Shape::Options(only) if only.len() == 1 => marked(only[0], "#".into()),
                Shape::Options(options) => {
                    let texts = options.iter().map(|&option| Some(self.compact(option)?.write(self.style)));
                    let joined = texts.collect::<Option<String>>();
                    joined.map(|joined| Compact { base: format!("({joined})"), subscripts: String::new() })
                }
            };
            let text = text.filter(|text| text.base.len() + text.subscripts.len() <= longest);
            self.compact.extend(text.map(|text| (*form, text)));
        }
    }

    fn value(&self, form: MisereForm) -> String {
        self.compact(form).map_or_else(|| self.names[&form].clone(), |compact| compact.starred(self.style))
    }

    fn definition(&self, shape: &Shape) -> String {
        match shape {
            Shape::Plus(game, heap) => format!("{} + {}", self.value(*game), self.value(MisereForm(*heap))),
            Shape::Options(options) => {
                let [opening, closing] = self.style.pick(["{", "}"], ["\\{", "\\}"]);
                format!("{opening}{}{closing}", Vec::from_iter(options.iter().map(|&it| self.value(it))).join(", "))
            }
        }
    }
}

impl MisereForms {
    /// A long form is written with its subgames named, so its text stays as small as the form.
    pub fn write(&mut self, form: MisereForm, style: Style) -> Result<String> {
        let shapes = self.shapes(form)?;
        let mut writer = Writer { style, compact: HashMap::default(), names: HashMap::default() };
        if shapes.len() <= LONGEST_UNNAMED {
            writer.shorten(&shapes, LONGEST_UNNAMED);
        }
        if let Some(compact) = writer.compact(form) {
            return Ok(compact.starred(style));
        }
        writer.shorten(&shapes, LONGEST_IN_PLACE);
        let mut text = "(".to_owned();
        for (subgame, shape) in &shapes {
            if *subgame == form {
                text += &writer.definition(shape);
            } else if !writer.compact.contains_key(subgame) {
                let count = writer.names.len() + 1;
                let name = style.pick(format!("g{count}"), format!("g_{{{count}}}"));
                text.extend([name.as_str(), " = ", &writer.definition(shape), style.pick("; ", ";\\ ")]);
                writer.names.insert(*subgame, name);
                self.context.check_memory(3 * text.len() as u128)?;
                self.count(self.option_count(*subgame))?;
            }
        }
        Ok(text + ")")
    }

    /// The subgames that the text mentions, but for Nim heaps, from the simplest up to the form itself.
    fn shapes(&mut self, form: MisereForm) -> Result<Vec<(MisereForm, Shape)>> {
        let (mut all, mut seen, mut done) = (Vec::from_iter(form.node().map(|_| form)), HashSet::default(), 0);
        while let Some(&next) = all.get(done) {
            all.extend(self.listed(next).iter().filter(|option| option.node().is_some() && seen.insert(**option)));
            self.count(self.option_count(next))?;
            done += 1;
        }
        all.sort_unstable_by_key(|&form| self.birthday(form));
        // Forms go by birthday, and then by their options. A Nim heap comes first on its day.
        let (mut places, mut ordered) = (HashMap::<MisereForm, usize>::default(), Vec::new());
        for day in all.chunk_by(|&a, &b| self.birthday(a) == self.birthday(b)) {
            let rank = |option: &MisereForm| (self.birthday(*option), places.get(option).copied());
            let sorted = |&form: &MisereForm| {
                let mut options = self.listed(form).to_vec();
                options.sort_by_cached_key(|option| Reverse(rank(option)));
                (form, options)
            };
            let mut day = Vec::from_iter(day.iter().map(sorted));
            day.sort_by_cached_key(|(_, options)| Vec::from_iter(options.iter().map(rank)));
            places.extend(day.iter().map(|(form, _)| *form).zip(0..));
            ordered.extend(day);
            self.context.check()?;
        }
        let (mut needed, mut shapes) = (HashSet::from_iter([form]), Vec::new());
        for (form, options) in ordered.into_iter().rev() {
            if needed.contains(&form) {
                let shape = self.shape(form, options)?;
                match &shape {
                    Shape::Plus(game, _) => needed.extend([*game]),
                    Shape::Options(options) => needed.extend(options),
                }
                shapes.push((form, shape));
            }
        }
        shapes.reverse();
        Ok(shapes)
    }

    fn shape(&mut self, form: MisereForm, options: Vec<MisereForm>) -> Result<Shape> {
        for heap in [3, 2, 1] {
            for &game in &options {
                if self.birthday(game) + heap != self.birthday(form) {
                    continue;
                }
                // The cheap sum first: if the form is `game` plus a larger heap, that sum is among its options.
                let next = self.sum(game, MisereForm(1))?;
                if (heap == 1 || self.has_option(form, next)) && self.sum(game, MisereForm(heap))? == form {
                    return Ok(Shape::Plus(game, heap));
                }
            }
        }
        Ok(Shape::Options(options))
    }
}

//! Grundy values. A position from which play can repeat has none, and gets its fate instead.

use mexly_compile::Options;
use mexly_context::Player;
use mexly_rules::Ending;

use super::reader::{CodeSet, Reader, Recurrence, few_codes, set_of, unsettled};
use super::stamps::Stamps;
use crate::table::general::store::{ABSENT, Code, Codes, DRAW, FAILED, LOSE, NUMBER, UNKNOWN, WIN};

/// The mex of so many options lies within one [`CodeSet`].
const FEW_OPTIONS: usize = 54;
const MOST_VALUE: Code = 1 << 30;
const NOT_VALUES: CodeSet = (1 << NUMBER) - 1 - (1 << ABSENT);

pub struct Grundy {
    /// A power of two above every value so far, and so above their xors.
    bound: Code,
    /// The codes of the options that were read one by one, and of those in shared runs.
    stamps: Stamps,
    recalled: Vec<u64>,
}

impl Default for Grundy {
    fn default() -> Self {
        Self { bound: 32, stamps: Stamps::default(), recalled: vec![0] }
    }
}

/// The least code of a value that is not in the set.
#[inline(always)]
fn mex_of(seen: CodeSet) -> Code {
    (seen | (set_of(NUMBER) - 1)).trailing_ones().into()
}

impl Grundy {
    /// Must be told of each code before it is read.
    #[inline(always)]
    pub fn admit(&mut self, code: Code, reader: &mut Reader) -> Code {
        if code >= NUMBER + self.bound { self.make_room(code, reader) } else { code }
    }

    #[cold]
    fn make_room(&mut self, code: Code, reader: &mut Reader) -> Code {
        if code > MOST_VALUE {
            return FAILED;
        }
        self.bound = 2 << (code - NUMBER).ilog2();
        self.recalled.resize(self.bound as usize / 64 + 1, 0);
        reader.shared.restart(self.recalled.len());
        code
    }

    /// Returns the first 64 codes of the options, and the least code of a value that none of them has.
    #[inline(always)]
    fn read_many<C: Codes + ?Sized>(
        &mut self,
        reader: &mut Reader,
        own: usize,
        options: Options,
        codes: &C,
    ) -> (CodeSet, Code) {
        let (stamps, recalled) = (&mut self.stamps, &mut self.recalled[..]);
        stamps.clear(recalled.len());
        if options.width > 1 {
            stamps.add_sums(options, codes, reader.vectors);
        } else {
            if !options.words.is_empty() {
                stamps.add_cells(options.words, codes);
            }
            for run in options.of_width(1).runs() {
                let (turns, count) = reader.recall(own, 0, run, codes, recalled);
                if count > 0 {
                    stamps.add_line(turns, count, codes);
                }
            }
        }
        let (first, mut word) = (recalled[0] | stamps.word(0), 0);
        let mut last = first | (set_of(NUMBER) - 1);
        while last == u64::MAX {
            word += 1;
            last = if recalled[word] == u64::MAX { u64::MAX } else { recalled[word] | stamps.word(word) };
        }
        recalled.fill(0);
        (first, 64 * word as Code + Code::from(last.trailing_ones()))
    }
}

impl Recurrence for Grundy {
    #[inline(always)]
    fn read_few<C: Codes + ?Sized>(&self, options: Options, reply: impl Fn(i64) -> usize, codes: &C) -> Code {
        let Some(seen) = few_codes(options, FEW_OPTIONS, reply, codes) else { return UNKNOWN };
        match seen & NOT_VALUES {
            0 if mex_of(seen) < NUMBER + self.bound => mex_of(seen),
            0 => UNKNOWN,
            _ if unsettled(seen).is_some() => UNKNOWN,
            _ => fate_of(seen),
        }
    }

    #[inline(always)]
    fn read<C: Codes + ?Sized>(
        &mut self,
        reader: &mut Reader,
        own: usize,
        _: usize,
        options: Options,
        codes: &C,
    ) -> Code {
        let with_mex = |seen: CodeSet| (seen, mex_of(seen));
        let (seen, mex) = match options.width {
            1 if !options.has_runs() && options.words.len() <= FEW_OPTIONS => {
                with_mex(reader.every_code(0, options, codes))
            }
            1 if self.recalled.len() == 1 => with_mex(reader.codes_of(own, 0, options, codes, 0)),
            _ => self.read_many(reader, own, options, codes),
        };
        if seen & NOT_VALUES == 0 { self.admit(mex, reader) } else { without_value(seen, reader.may_stop) }
    }

    fn ended(&self, _: Ending, _: Player) -> Code {
        NUMBER
    }
}

#[cold]
fn without_value(seen: CodeSet, may_stop: bool) -> Code {
    let is_endless = seen & NOT_VALUES & !(set_of(UNKNOWN) | set_of(FAILED)) != 0;
    unsettled(seen).filter(|_| !(may_stop && is_endless && fate_of(seen) == WIN)).unwrap_or(fate_of(seen))
}

/// Where no option that matters is unsettled.
#[inline(always)]
fn fate_of(seen: CodeSet) -> Code {
    match () {
        () if seen & (set_of(LOSE) | set_of(NUMBER)) != 0 => WIN,
        () if seen & set_of(DRAW) != 0 => DRAW,
        () => LOSE,
    }
}

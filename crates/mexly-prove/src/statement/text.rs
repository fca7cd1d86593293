//! Appends words and numbers to bytes. A sweep writes millions of them a second, which `format!` cannot.

use std::ops::Range;

/// The digits of each small number, and in the last byte how many they are.
static SMALL: [[u8; 4]; 1000] = {
    let (mut table, mut number) = ([[0; 4]; 1000], 0);
    while number < table.len() {
        let [hundreds, tens, ones] =
            [b'0' + (number / 100) as u8, b'0' + (number / 10 % 10) as u8, b'0' + (number % 10) as u8];
        table[number] = match number {
            ..10 => [ones, 0, 0, 1],
            10..100 => [tens, ones, 0, 2],
            _ => [hundreds, tens, ones, 3],
        };
        number += 1;
    }
    table
};

/// Each method appends, and returns the bytes for the next.
pub trait Text: AsMut<Vec<u8>> {
    #[inline(always)]
    fn words(&mut self, words: &str) -> &mut Self {
        self.as_mut().extend_from_slice(words.as_bytes());
        self
    }

    /// The same, for what is seldom more than a letter or two.
    #[inline(always)]
    fn name(&mut self, name: &str) -> &mut Self {
        match *name.as_bytes() {
            [only] => self.as_mut().push(only),
            [first, second] => self.as_mut().extend_from_slice(&[first, second]),
            _ => self.as_mut().extend_from_slice(name.as_bytes()),
        }
        self
    }

    #[inline(always)]
    fn number(&mut self, number: u64) -> &mut Self {
        let Some(digits) = usize::try_from(number).ok().and_then(|number| SMALL.get(number)) else {
            return self.words(itoa::Buffer::new().format(number));
        };
        // Writing too much and taking some back spares a branch that no processor can predict.
        let end = self.as_mut().len() + usize::from(digits[3]);
        self.as_mut().extend_from_slice(digits);
        self.as_mut().truncate(end);
        self
    }

    #[inline(always)]
    fn signed(&mut self, number: i64) -> &mut Self {
        if number < 0 {
            self.as_mut().push(b'-');
        }
        self.number(number.unsigned_abs())
    }

    /// The first member, and if there are more, `link` and the last.
    #[inline(always)]
    fn range(&mut self, range: &Range<u64>, link: &[u8; 2]) -> &mut Self {
        let single = self.number(range.start).as_mut().len();
        self.as_mut().extend_from_slice(link);
        let both = self.number(range.end - 1).as_mut().len();
        self.as_mut().truncate(std::hint::select_unpredictable(range.end - range.start == 1, single, both));
        self
    }

    fn each_with_comma(&mut self, numbers: &[i64]) -> &mut Self {
        for &number in numbers {
            match number {
                0..10 => self.as_mut().extend_from_slice(&[b'0' + number as u8, b',', b' ']),
                _ => drop(self.signed(number).words(", ")),
            }
        }
        self
    }

    /// Takes back the comma and the space that end a list.
    fn without_comma(&mut self) -> &mut Self {
        let end = self.as_mut().len() - 2;
        self.as_mut().truncate(end);
        self
    }
}

impl Text for Vec<u8> {}

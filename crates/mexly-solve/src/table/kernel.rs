//! The ways to fill a table.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kernel {
    Plain,
}

impl Kernel {
    pub const ALL: [Self; 1] = [Self::Plain];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain search",
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

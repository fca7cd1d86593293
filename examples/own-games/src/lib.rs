//! Two games that mexly does not know, added from outside it. Open them with `Game::from_entry`.

mod powers;
mod toads;

pub use powers::POWERS;
pub use toads::TOADS_AND_FROGS;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct RustPage;

//! Colours that stay apart under the common kinds of colour blindness.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

pub const WHITE: Color = Color::hex(0xffffff);
pub const INK: Color = Color::hex(0x1c2333);
pub const MUTED: Color = Color::hex(0x5d6577);
pub const RULE: Color = Color::hex(0xb4bac6);
pub const FAINT: Color = Color::hex(0xe7e9ee);
pub const PAPER: Color = Color::hex(0xf5f3ed);

// From the palette of Okabe and Ito.
pub const BLUE: Color = Color::hex(0x0072b2);
pub const SKY: Color = Color::hex(0x56b4e9);
pub const VERMILION: Color = Color::hex(0xd55e00);
pub const ORANGE: Color = Color::hex(0xe69f00);
pub const PINK: Color = Color::hex(0xcc79a7);

/// From light to dark, so that order survives in grey and the warm P-positions stand out at the low end.
pub const DEPTH: &[Color] = &[
    Color::hex(0xf7f6df),
    Color::hex(0xc5e4bd),
    Color::hex(0x7cc7b4),
    Color::hex(0x3fa0b8),
    Color::hex(0x2c71ad),
    Color::hex(0x2c428d),
    Color::hex(0x161c4f),
];

/// For signed numbers: Right's colour, through a neutral zero, to Left's.
pub const BALANCE: &[Color] = &[Color::hex(0x8f3500), ORANGE, PAPER, SKY, Color::hex(0x06407a)];

impl Color {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    pub fn from_channels(channels: [f32; 3]) -> Self {
        Self(channels.map(|channel| (channel + 0.5) as u8))
    }

    pub fn channels(self) -> [f32; 3] {
        self.0.map(f32::from)
    }

    /// This colour at `share` 0, and `other` at 1.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let (from, to) = (self.channels(), other.channels());
        Self::from_channels([0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * share))
    }

    /// The colour at `share` of the way through evenly spaced `stops`.
    pub fn along(stops: &[Self], share: f32) -> Self {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        let below = (place as usize).min(stops.len() - 2);
        stops[below].mix(stops[below + 1], place - below as f32)
    }

    /// The colour of text that is legible on this one.
    pub fn contrasting(self) -> Self {
        let [red, green, blue] = self.channels();
        if 0.3 * red + 0.59 * green + 0.11 * blue > 140.0 { INK } else { WHITE }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

//! Wording that many messages share.

/// A size in bytes as people write it, such as `1.5 GB`.
pub fn byte_size(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let step = (bytes.max(1).ilog10() as usize / 3).min(UNITS.len() - 1);
    let unit = 1000u128.pow(step as u32);
    let (whole, tenths) = (bytes / unit, bytes % unit * 10 / unit);
    let fraction = if whole >= 100 || tenths == 0 { String::new() } else { format!(".{tenths}") };
    format!("{whole}{fraction} {}", UNITS[step])
}

/// The known name that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(100).flat_map(char::to_lowercase).collect();
    let tolerance = typed.chars().count().div_ceil(3);
    let distances = known.into_iter().map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    let near = distances.filter(|&(distance, name)| distance <= tolerance && distance < name.chars().count());
    near.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// The runs of digits in a text.
pub fn numbers_in(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty()).map(str::to_owned).collect()
}

/// What some program or other shows as the end of a line, so that no comment may run past it.
pub const LINE_ENDS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Joins `words` with `gap` into lines, each for as long as it `fits`.
pub fn wrap(words: impl Iterator<Item: AsRef<str>>, gap: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        let longer = lines.last().map(|line| [line, gap, word.as_ref()].concat()).filter(|line| fits(line));
        lines.pop_if(|_| longer.is_some());
        lines.push(longer.unwrap_or_else(|| word.as_ref().to_owned()));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_naturally() {
        assert_eq!(byte_size(0), "0 bytes");
        assert_eq!(byte_size(1_500_000_000), "1.5 GB");
        assert_eq!(byte_size(128_400_000), "128 MB");
    }

    #[test]
    fn only_near_misses_are_suggested() {
        assert_eq!(closest("Wytoff", ["nim", "wythoff"]), Some("wythoff"));
        assert_eq!(closest("chess", ["nim", "wythoff"]), None);
    }
}

//! Users' names in LaTeX that pdflatex sets with no package.

const GREEK: &str = "αβγδεζηθικλμνξοπρςστυφχψωϑϕϖϱϵµΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ";
const GREEK_SYMBOLS: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi
    o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega \vartheta \phi \varpi \varrho \epsilon \mu
    A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma T \Upsilon \Phi X \Psi \Omega";

/// The letters of the AMS font wncyr10, each at its code. A dot stands where it has something else.
const CYRILLIC: &str = "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁ..ЅЯюжйё..ѕя................................\
                        .АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ...ЬЪ.абцдефгхијклмнопчрстувщшыз...ьъ";

/// The letters from À to ž that LaTeX's default fonts lack.
const MISSING_LATIN: &str = "Ð×Þð÷þĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";

/// A name for text mode. A letter that the standard fonts lack is shown by its number, as in `[U+5806]`.
pub fn latex_name(name: &str) -> String {
    name.chars().map(latex_letter).collect()
}

fn latex_letter(letter: char) -> String {
    let is_accented = ('À'..='ž').contains(&letter) && !MISSING_LATIN.contains(letter);
    if letter.is_ascii_alphanumeric() || is_accented || " .,:-".contains(letter) {
        letter.to_string()
    } else if letter == '_' {
        r"\_".to_owned()
    } else if let Some((_, symbol)) = GREEK.chars().zip(GREEK_SYMBOLS.split_whitespace()).find(|pair| pair.0 == letter)
    {
        format!(r"\ensuremath{{{symbol}}}")
    } else if let Some(code) = CYRILLIC.chars().position(|known| known == letter) {
        format!(r"\mbox{{\font\cyr=wncyr10 at1em\cyr\char{code}}}")
    } else {
        format!(r"\mbox{{[U+{:04X}]}}", u32::from(letter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_becomes_something_that_pdflatex_has() {
        assert_eq!(latex_name("größe_α"), r"größe\_\ensuremath{\alpha}");
        assert_eq!(latex_name("ъ"), r"\mbox{\font\cyr=wncyr10 at1em\cyr\char127}");
        assert_eq!(latex_name("堆þ%"), r"\mbox{[U+5806]}\mbox{[U+00FE]}\mbox{[U+0025]}");
    }
}

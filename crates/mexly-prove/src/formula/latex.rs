//! Sets formulas of the rule language in LaTeX.

pub fn verbatim(lines: &str) -> String {
    format!("\\begin{{verbatim}}\n{lines}\n\\end{{verbatim}}")
}

/// Whatever the text holds, the result is one formula that runs no command of its choosing.
pub fn math(text: &str) -> String {
    let mut tokens = text.lines().flat_map(|line| tokens(line.split('#').next().unwrap_or(line))).peekable();
    let (mut out, mut closers) = (String::new(), Vec::new());
    while let Some(token) = tokens.next() {
        let group = match token {
            "floor" => Some(("\\lfloor ", "\\rfloor ")),
            "sqrt" => Some(("\\sqrt{", "}")),
            "abs" => Some(("\\lvert ", "\\rvert ")),
            "^" | "**" => Some(("{}^{", "}")),
            _ => None,
        };
        if let Some((open, close)) = group.filter(|_| tokens.next_if_eq(&"(").is_some()) {
            out += open;
            closers.push(close);
            continue;
        }
        match token {
            "^" | "**" => {
                out += &format!("{{}}^{{{}}}", tokens.next_if(|next| is_word(next)).map(symbol).unwrap_or_default())
            }
            "(" => {
                out += "(";
                closers.push(")");
            }
            ")" => out += closers.pop().unwrap_or(")"),
            "*" if tokens.peek().is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit())) => out += "\\cdot ",
            "not" if tokens.next_if_eq(&"in").is_some() => out += "\\notin ",
            _ => out += &symbol(token),
        }
    }
    closers.into_iter().rev().for_each(|close| out += close);
    format!("${}$", out.trim_end())
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = if is_word(rest) {
            rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())
        } else if ["==", "!=", "<=", ">=", "**", ".."].iter().any(|pair| rest.starts_with(pair)) {
            2
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn symbol(token: &str) -> String {
    let plain = match token {
        "==" => "=",
        "!=" => "\\ne ",
        "<=" => "\\le ",
        ">=" => "\\ge ",
        "*" => "\\,",
        "%" => "\\bmod ",
        ".." => "\\ldots ",
        "{" => "\\{",
        "}" => "\\}",
        "xor" => "\\oplus ",
        "in" => "\\in ",
        "phi" => "\\varphi ",
        "min" | "max" | "gcd" => return format!("\\{token} "),
        "and" | "or" | "not" | "if" | "else" | "for" | "from" | "then" => return format!("\\text{{ {token} }}"),
        "+" | "-" | "/" | "<" | ">" | "=" | "," | "[" | "]" => token,
        _ if !is_word(token) => "",
        _ if token.len() == 1 && token != "_" || token.bytes().all(|byte| byte.is_ascii_digit()) => token,
        _ => return format!("\\textit{{{}}}", mexly_context::latex_name(token)),
    };
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::math;

    #[test]
    fn formulas_are_set() {
        assert_eq!(math("floor(n*phi^2) + 1"), r"$\lfloor n\,\varphi {}^{2}\rfloor +1$");
        assert_eq!(math("(a xor my_heap) % 3 not in {0, 2}"), r"$(a\oplus \textit{my\_heap})\bmod 3\notin \{0,2\}$");
    }

    #[test]
    fn commands_stay_text() {
        assert_eq!(math(r"x$ \input{a} sqrt(#"), r"$x\textit{input}\{a\}\sqrt{}$");
    }
}

//! The files of the page, built into the program.

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "board.js",
    "calculate.js",
    "dom.js",
    "drafts.js",
    "editor.js",
    "game.js",
    "icon.svg",
    "index.html",
    "main.js",
    "marks.js",
    "parameters.js",
    "picture.js",
    "play.js",
    "prove.js",
    "solve.js",
    "state.js",
    "style.css",
    "viewport.js",
    "work.js"
];

/// The media type and content of the file at `path`.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, content) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some((kind, content))
}

//! `mexly analyze`: find a game's pattern and prove it, or settle the user's own claim.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mexly::analyze::{self, About, Analysis, Claim, Request};
use mexly::catalog::n_heap::{Scope, analyze_layers};
use mexly::check::Certificate;
use mexly::{Context, Error, Game, Result};
use mexly_run::files::{resolve, write_atomically};

use crate::checkpoint::CheckpointArgs;
use crate::flags::{GameFlags, Limits};
use crate::output::Output;
use crate::{Status, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    question: QuestionFlags,

    /// Print the proof, as an induction where the game is periodic
    #[arg(long)]
    explain: bool,

    /// Print the theorem in LaTeX
    #[arg(long)]
    latex: bool,

    /// Save the proof, for `mexly check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,

    /// Export a proof by automata for the Walnut prover
    #[arg(long, value_name = "DIR")]
    walnut: Option<PathBuf>,

    /// Prove Fraenkel's conjectures for N-heap Wythoff, with the fixed heaps up to M
    #[arg(long, value_name = "M")]
    #[arg(conflicts_with_all = ["claim", "value", "restriction", "values", "walnut", "latex", "explain"])]
    layers: Option<u32>,

    /// The number of heaps, for --layers
    #[arg(long, value_name = "N", default_value_t = 3, requires = "layers")]
    heaps: usize,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
pub struct QuestionFlags {
    /// Prove or refute that the player to move loses exactly where this holds
    #[arg(long, value_name = "COND", allow_hyphen_values = true)]
    claim: Option<String>,

    /// Prove or refute this formula for the Grundy value, or for the lead in a scoring game
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    value: Option<String>,

    /// Only the positions where this holds
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    pub restriction: Option<String>,

    /// Ask only who wins
    #[arg(long, conflicts_with_all = ["values", "value"])]
    pub outcomes: bool,

    /// Ask for the values, and do not settle for who wins
    #[arg(long)]
    values: bool,
}

impl QuestionFlags {
    pub fn request(&self) -> Request {
        let claim =
            Claim { losing: self.claim.clone(), value: self.value.clone(), restriction: self.restriction.clone() };
        Request {
            claim: (claim != Claim::default()).then_some(claim),
            about: if self.outcomes { Some(About::Outcomes) } else { self.values.then_some(About::Values) },
        }
    }
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let context = args.checkpoint.attach(args.limits.context())?;
    // Whoever asks for a checkpoint means the search to be long.
    let context = if context.checkpoint().is_some() { context.with_patience(true) } else { context };
    let game = args.game.open(&context)?;
    if let Some(path) = &args.certificate {
        check_destination(path, &args)?;
    }
    if let Some(largest) = args.layers {
        return layers(&args, &game, largest, &context, out);
    }
    let analysis = analyze::analyze(&game, &args.question.request(), &context)?;
    // The search may have used all its time, and what it found is still to be written.
    let context = args.limits.context();
    // The files come first, so that a reader who closes the output early does not lose them.
    let saved =
        save_certificate(&args, analysis.certificate()).and_then(|()| export(&args, &game, &analysis, &context));
    print(&args, &game, &analysis, &context, out)?;
    saved?;
    Ok(if analysis.status == analyze::Status::Refuted { Status::False } else { Status::Answered })
}

fn layers(args: &Args, game: &Game, largest: u32, context: &Context, out: &mut Output) -> Result<Status> {
    let report = analyze_layers(game, Scope { heaps: args.heaps, largest, last_row: None }, context)?;
    let saved = save_certificate(args, report.certificate());
    out.line(if args.json { report.to_json().to_string() } else { report.to_string() })?;
    saved?;
    report.into_limit().map_or(Ok(Status::Answered), Err)
}

/// Finds out before the work, not after it, that its result could not be kept or would replace other work.
fn check_destination(path: &Path, args: &Args) -> Result<()> {
    let refuse = |fault: &str, help| {
        Err(Error::input(format!("the certificate cannot be saved as {}: {fault}", path.display())).help(help))
    };
    let Some(target) = resolve(path).filter(|target| !target.is_dir()) else {
        return refuse("that is not a place for a file", "name a file in a folder that exists");
    };
    let spec = mexly::Spec::parse(&args.game.game)?;
    let inputs = [
        ("the rules file", spec.unknown_name().map(Path::new)),
        ("the checkpoint", args.checkpoint.checkpoint.as_deref()),
    ];
    match inputs.iter().find(|(_, input)| input.and_then(resolve).as_ref() == Some(&target)) {
        Some((name, _)) => refuse(&format!("it would replace {name}"), "name another file, such as proof.json"),
        None => Ok(()),
    }
}

fn print(args: &Args, game: &Game, analysis: &Analysis, context: &Context, out: &mut Output) -> Result<()> {
    let latex = analysis.latex(game).filter(|_| args.latex);
    let explanation = if args.explain { analysis.explanation(game, context)? } else { None };
    if args.json {
        let mut object = analysis.to_json();
        (object["latex"], object["explanation"]) = (latex.into(), explanation.into());
        return out.line(object);
    }
    out.line(latex.unwrap_or_else(|| analysis.to_string()))?;
    // Beside LaTeX, the explanation is set as comments, so that the output still compiles.
    let margin = if args.latex { "% " } else { "" };
    explanation.iter().try_for_each(|lines| {
        out.line("")?;
        lines.iter().flat_map(|line| line.split('\n')).try_for_each(|line| out.line(format!("{margin}{line}")))
    })
}

fn save_certificate(args: &Args, certificate: Option<&Certificate>) -> Result<()> {
    let Some(path) = &args.certificate else { return Ok(()) };
    certificate.map_or_else(|| not_written(path), |certificate| write(path, &certificate.to_json()))
}

fn export(args: &Args, game: &Game, analysis: &Analysis, context: &Context) -> Result<()> {
    let Some(folder) = &args.walnut else { return Ok(()) };
    let Some((pattern, rules)) = analysis.pattern().zip(game.rules()) else { return not_written(folder) };
    let files = pattern.walnut(rules, context)?.ok_or_else(|| {
        Error::input("Walnut cannot state this proof")
            .help("save it with --certificate FILE, and verify that with `mexly check`")
    })?;
    files.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        std::fs::create_dir_all(parent).map_err(|error| Error::io(format!("create {}", parent.display()), error))?;
        write(&path, text)
    })?;
    let evals = files.iter().flat_map(|(_, text)| text.lines()).filter(|line| line.starts_with("eval ")).count();
    progress::clear();
    writeln!(io::stderr(), "note: in Walnut, `load mexly.txt;` must print TRUE {evals} times, and never FALSE").ok();
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<()> {
    let failed = |error| Error::io(format!("write {}", path.display()), error);
    write_atomically(path, |file| file.write_all(text.as_bytes()).map_err(failed))
}

fn not_written(path: &Path) -> Result<()> {
    progress::clear();
    writeln!(io::stderr(), "note: there is no proof, so {} was not written", path.display()).ok();
    Ok(())
}

//! `mexly web`: the workbench in a browser.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use mexly::{Context, Result, VectorWidth};
use mexly_web::Server;

use crate::flags::{Limits, count};
use crate::output::{Output, Status, failure};

const USUAL_PORT: u16 = 6395;

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.help("Stop each request after this long [default: 60]")))]
#[command(mut_arg("memory_limit", |arg| arg.help("Stop each request before it uses more memory than this [default: 1GB]")))]
pub struct Args {
    /// The port on 127.0.0.1, or 0 for any free one [default: 6395, or a free one if that is taken]
    #[arg(long, value_parser = count(0..=u16::MAX))]
    port: Option<u16>,

    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, out: &mut Output) -> Result<Status> {
    let server = match args.port {
        Some(port) => Server::bind(port)?,
        None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0))?,
    };
    let address = server.url();
    out.line(format!("The workbench is at {address}\nPress Ctrl-C to stop it."))?;
    out.flush().map_err(failure)?;
    if !args.no_open && io::stdout().is_terminal() {
        // Without a browser, the printed address is all there is to offer.
        open::that_detached(&address).ok();
    }
    let Limits { threads, time_limit, memory_limit, portable } = args.limits;
    // The server holds nothing that needs saving, so Ctrl-C keeps its usual effect.
    server.serve(move || {
        let context = Context::default().with_time_limit(time_limit.unwrap_or(Duration::from_secs(60)));
        let context = context.with_memory_limit(memory_limit.unwrap_or(1_000_000_000));
        let context = if portable { context.with_vector_width(VectorWidth::Portable) } else { context };
        threads.into_iter().fold(context, |context, threads| context.with_threads(threads as usize))
    })
}

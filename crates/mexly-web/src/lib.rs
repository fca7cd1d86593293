//! The workbench: one embedded page, and a server on loopback that does its work.
//!
//! The server touches no file, and keeps nothing but the last few games, for their proofs. Each task is one request,
//! whose reply streams progress until the result is ready. Closing the connection cancels it.

mod http;
mod job;
mod page;
mod tasks;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use mexly::{Context, Error, RecentGames, Result};

use crate::http::{Connection, Refusal};

const MOST_CONNECTIONS: usize = 128;
const MOST_TASKS: usize = 12;
const KNOWN_METHODS: [&str; 8] = ["GET", "HEAD", "POST", "PUT", "DELETE", "PATCH", "OPTIONS", "TRACE"];
const BUSY: Refusal =
    Refusal::Status("503 Service Unavailable", "Too much is running at once. Cancel something first.");

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

/// What all connections have in common.
struct Shared {
    /// Makes the limits of one task, with its clock starting.
    limits: Box<dyn Fn() -> Context + Send + Sync>,
    connections: Arc<AtomicUsize>,
    tasks: Arc<AtomicUsize>,
    games: Arc<RecentGames>,
}

/// Counts for as long as it lives.
struct Ticket(Arc<AtomicUsize>);

impl Ticket {
    fn take(count: &Arc<AtomicUsize>, most: usize) -> Option<Self> {
        let has_room = count.fetch_add(1, Ordering::Relaxed) < most;
        Some(Self(Arc::clone(count))).filter(|_| has_room)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Server {
    /// Listens on 127.0.0.1. Port 0 asks for any free port.
    pub fn bind(port: u16) -> Result<Self> {
        let failed = |error| Error::io(format!("listen on port {port}"), error);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        Ok(Self { address: listener.local_addr().map_err(failed)?, listener })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Answers requests for as long as the process lives. `limits` is called once for each task.
    pub fn serve(self, limits: impl Fn() -> Context + Send + Sync + 'static) -> ! {
        let (connections, tasks, games) = Default::default();
        let shared = Arc::new(Shared { limits: Box::new(limits), connections, tasks, games });
        loop {
            let Ok((stream, _)) = self.listener.accept() else {
                // The system is short of something, such as file handles, that finished requests give back.
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let Some(place) = Ticket::take(&shared.connections, MOST_CONNECTIONS) else { continue };
            let shared = Arc::clone(&shared);
            // A connection that fails, or gets no thread, has only itself to lose.
            thread::Builder::new().spawn(move || (answer(stream, &shared).ok(), drop(place))).ok();
        }
    }
}

fn answer(stream: TcpStream, shared: &Shared) -> io::Result<()> {
    let mut connection = Connection::new(stream)?;
    let outcome = route(&mut connection, shared);
    connection.close(outcome)
}

fn route(connection: &mut Connection, shared: &Shared) -> Result<(), Refusal> {
    let head = connection.read_head()?;
    head.framing()?;
    head.check_origin()?;
    match (head.method.as_str(), head.path(), page::file(head.path())) {
        ("POST", "/api", _) => {
            head.check_json()?;
            let body = connection.read_body(&head)?;
            let _place = Ticket::take(&shared.tasks, MOST_TASKS).ok_or(BUSY)?;
            let stream = connection.begin("200 OK", "application/x-ndjson", "").map_err(Refusal::Gone)?;
            let limits = (shared.limits)().with_spelling(tasks::page_words);
            job::run(stream, limits, |context| tasks::perform(&body, &shared.games, context)).map_err(Refusal::Gone)
        }
        ("GET" | "HEAD", _, Some((kind, content))) => {
            connection.read_body(&head)?;
            connection.send("200 OK", kind, "", content).map_err(Refusal::Gone)
        }
        (method, ..) if !KNOWN_METHODS.contains(&method) => {
            Err(Refusal::Status("501 Not Implemented", "Only the page and its tasks are served here."))
        }
        (_, "/api", _) => Err(Refusal::Method("POST")),
        (.., Some(_)) => Err(Refusal::Method("GET, HEAD")),
        _ => Err(Refusal::Status("404 Not Found", "There is no such page.")),
    }
}

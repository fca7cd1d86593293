//! As much of HTTP/1.1 (RFC 9110 and 9112) as the page needs: one request to a connection, whose end is the end of the
//! reply.

mod body;
mod head;

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, SystemTime};

pub use self::head::Head;

const SILENCE: Duration = Duration::from_secs(20);
const MOST_DISCARDED: u64 = 64 << 20;

const HEADERS: &str = "Connection: close\r\n\
    Cache-Control: no-store\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n";

pub enum Refusal {
    /// A status line, and the reason in words.
    Status(&'static str, &'static str),
    /// The target allows only these methods.
    Method(&'static str),
    /// There is nobody left to tell.
    Gone(io::Error),
}

impl Refusal {
    const fn bad(reason: &'static str) -> Self {
        Self::Status("400 Bad Request", reason)
    }

    /// For a failure to read the request.
    fn unread(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Self::Status("408 Request Timeout", "The request stalled."),
            _ => Self::Gone(error),
        }
    }
}

/// One request and its reply.
pub struct Connection {
    stream: TcpStream,
    /// What has arrived and has not been used yet.
    early: Vec<u8>,
    /// A reply to `HEAD` has no body, even if it is a refusal.
    omits_body: bool,
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_read_timeout(Some(SILENCE))?;
        stream.set_write_timeout(Some(SILENCE))?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, early: Vec::new(), omits_body: false })
    }

    /// Sends the head of a reply, whose body is then written to the stream.
    pub fn begin(&mut self, status: &str, kind: &str, fields: &str) -> io::Result<&mut TcpStream> {
        let date = httpdate::fmt_http_date(SystemTime::now());
        let head = format!("HTTP/1.1 {status}\r\nDate: {date}\r\nContent-Type: {kind}; charset=utf-8\r\n{fields}");
        self.stream.write_all(format!("{head}{HEADERS}\r\n").as_bytes())?;
        Ok(&mut self.stream)
    }

    pub fn send(&mut self, status: &str, kind: &str, fields: &str, body: &str) -> io::Result<()> {
        let sent = if self.omits_body { "" } else { body };
        self.begin(status, kind, &format!("{fields}Content-Length: {}\r\n", body.len()))?.write_all(sent.as_bytes())
    }

    pub fn close(mut self, outcome: Result<(), Refusal>) -> io::Result<()> {
        match outcome {
            Ok(()) => {}
            Err(Refusal::Gone(error)) => return Err(error),
            Err(Refusal::Status(status, reason)) => self.send(status, "text/plain", "", reason)?,
            Err(Refusal::Method(allowed)) => {
                let reason = format!("This address takes only {allowed}.");
                self.send("405 Method Not Allowed", "text/plain", &format!("Allow: {allowed}\r\n"), &reason)?;
            }
        }
        self.stream.shutdown(Shutdown::Write)?;
        // Closing with input unread would reset the connection, and the reply could be lost.
        io::copy(&mut self.stream.take(MOST_DISCARDED), &mut io::sink()).map(drop)
    }
}

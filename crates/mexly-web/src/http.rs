//! As much of HTTP/1.1 as the page needs: one request to a connection, whose end is the end of the reply.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

const LONGEST_HEAD: usize = 64 << 10;
const LONGEST_BODY: u64 = 4 << 20;
const SILENCE: Duration = Duration::from_secs(20);

const HEADERS: &str = "Connection: close\r\n\
    Cache-Control: no-store\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n";

pub enum Refusal {
    /// A status line, and the reason in words.
    Status(&'static str, &'static str),
    /// There is nobody left to tell.
    Gone(io::Error),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Gone(error)
    }
}

pub struct Head {
    pub method: String,
    target: String,
    /// With names in lower case.
    headers: Vec<(String, String)>,
    /// The start of the body, which arrived with the head.
    early: Vec<u8>,
}

impl Head {
    pub fn read(stream: &mut TcpStream) -> Result<Self, Refusal> {
        stream.set_read_timeout(Some(SILENCE))?;
        stream.set_write_timeout(Some(SILENCE))?;
        stream.set_nodelay(true)?;
        let (mut bytes, mut filled) = (vec![0; LONGEST_HEAD], 0);
        loop {
            let arrived = stream.read(&mut bytes[filled..])?;
            filled += arrived;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&bytes[..filled]) {
                Ok(httparse::Status::Complete(length)) => {
                    let header = |header: &httparse::Header<'_>| {
                        (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
                    };
                    return Ok(Self {
                        method: request.method.unwrap_or_default().to_owned(),
                        target: request.path.unwrap_or_default().to_owned(),
                        headers: request.headers.iter().map(header).collect(),
                        early: bytes[length..filled].to_vec(),
                    });
                }
                Ok(httparse::Status::Partial) if arrived > 0 => {}
                _ => {
                    return Err(Refusal::Status(
                        "400 Bad Request",
                        "The request is malformed, or its head is too long.",
                    ));
                }
            }
        }
    }

    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
    }

    fn values(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect()
    }

    /// Another site can reach this server only under its own name, or with its own origin.
    /// The port may be any, so that a forwarded one works.
    pub fn check_origin(&self) -> Result<(), Refusal> {
        let is_local = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok()
        };
        match self.values("host")[..] {
            [host]
                if is_local(host)
                    && self.values("origin").iter().all(|own| own.strip_prefix("http://") == Some(host)) =>
            {
                Ok(())
            }
            _ => Err(Refusal::Status("403 Forbidden", "mexly answers only its own page, at 127.0.0.1 or localhost.")),
        }
    }

    pub fn read_json_body(&self, stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
        if !matches!(self.values("content-type")[..], [kind] if kind.split(';').next() == Some("application/json")) {
            return Err(Refusal::Status("415 Unsupported Media Type", "A task is sent as application/json."));
        }
        let length = self.values("content-length").first().and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or(Refusal::Status("411 Length Required", "A task needs a Content-Length."))?;
        if length > LONGEST_BODY {
            return Err(Refusal::Status(
                "413 Content Too Large",
                "A task holds at most 4 MB. The command line takes more.",
            ));
        }
        let mut body = Vec::new();
        self.early.as_slice().chain(stream).take(length).read_to_end(&mut body)?;
        Ok(body)
    }
}

/// Sends a reply, or the start of one.
pub fn send(stream: &mut TcpStream, status: &str, kind: &str, body: &str) -> io::Result<()> {
    stream.write_all(
        format!("HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\n{HEADERS}\r\n{body}").as_bytes(),
    )
}

pub fn refuse(mut stream: TcpStream, status: &str, reason: &str) -> io::Result<()> {
    send(&mut stream, status, "text/plain", reason)?;
    stream.shutdown(Shutdown::Write)?;
    // Closing with the request unread would reset the connection, and the reason would be lost.
    io::copy(&mut stream.take(16 * LONGEST_BODY), &mut io::sink()).map(drop)
}

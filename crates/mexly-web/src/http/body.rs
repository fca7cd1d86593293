//! Where a request's body ends.

use std::io::{BufRead, BufReader, Read, Write};

use super::{Connection, Head, Refusal};

const LONGEST_BODY: u64 = 4 << 20;
/// For the lines between chunks, and the fields after the last, in all.
const MOST_FRAMING: u64 = 8 * LONGEST_BODY;

const TOO_LARGE: Refusal =
    Refusal::Status("413 Content Too Large", "A task holds at most 4 MB. The command line takes more.");
const UNFRAMED: Refusal = Refusal::bad("The request does not say plainly where its body ends.");
const CUT_SHORT: Refusal = Refusal::bad("The body ends too soon.");

pub enum Framing {
    Length(u64),
    Chunks,
}

impl Head {
    /// `None` if the request announces no body.
    pub fn framing(&self) -> Result<Option<Framing>, Refusal> {
        let (lengths, codings) = (self.list("content-length"), self.list("transfer-encoding"));
        let has = |name| !self.values(name).is_empty();
        if has("transfer-encoding") {
            return match &codings[..] {
                _ if has("content-length") || self.is_version_1_0 => Err(UNFRAMED),
                [only] if only == "chunked" => Ok(Some(Framing::Chunks)),
                [before @ .., last] if last == "chunked" && !before.contains(last) => {
                    Err(Refusal::Status("501 Not Implemented", "The only transfer coding here is chunked."))
                }
                _ => Err(UNFRAMED),
            };
        }
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let number = |text: &String| is_number(text).then(|| text.parse::<u64>().unwrap_or(u64::MAX));
        match lengths.first().and_then(number) {
            None if !has("content-length") => Ok(None),
            Some(first) if lengths.iter().all(|other| number(other) == Some(first)) => Ok(Some(Framing::Length(first))),
            _ => Err(UNFRAMED),
        }
    }

    pub fn check_json(&self) -> Result<(), Refusal> {
        let is_json = |kind: &str| kind.split(';').next().unwrap_or("").trim().eq_ignore_ascii_case("application/json");
        let is_plain = self.list("content-encoding").iter().all(|coding| coding == "identity");
        if !matches!(self.values("content-type")[..], [kind] if is_json(kind) && is_plain) {
            return Err(Refusal::Status("415 Unsupported Media Type", "A task is sent as plain application/json."));
        }
        self.framing()?.map(drop).ok_or(Refusal::Status("411 Length Required", "A task needs a Content-Length."))
    }
}

impl Connection {
    pub fn read_body(&mut self, head: &Head) -> Result<Vec<u8>, Refusal> {
        let mut body = Vec::new();
        let Some(framing) = head.framing()? else { return Ok(body) };
        if matches!(framing, Framing::Length(length) if length > LONGEST_BODY) {
            return Err(TOO_LARGE);
        }
        if !head.is_version_1_0 && head.list("expect").iter().any(|wish| wish == "100-continue") {
            self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(Refusal::Gone)?;
        }
        let mut input = BufReader::new(self.early.as_slice().chain(&self.stream).take(LONGEST_BODY + MOST_FRAMING));
        match framing {
            Framing::Length(length) => append(&mut input, length, &mut body)?,
            Framing::Chunks => append_chunks(&mut input, &mut body)?,
        }
        Ok(body)
    }
}

fn append(input: &mut impl Read, length: u64, body: &mut Vec<u8>) -> Result<(), Refusal> {
    if length > LONGEST_BODY - body.len() as u64 {
        return Err(TOO_LARGE);
    }
    let arrived = input.take(length).read_to_end(body).map_err(Refusal::unread)?;
    if arrived as u64 == length { Ok(()) } else { Err(CUT_SHORT) }
}

fn append_chunks(input: &mut impl BufRead, body: &mut Vec<u8>) -> Result<(), Refusal> {
    loop {
        let start = line(input)?;
        let length = match httparse::parse_chunk_size(&start) {
            Ok(httparse::Status::Complete((_, length))) if start[0].is_ascii_hexdigit() => length,
            _ => return Err(UNFRAMED),
        };
        if length == 0 {
            // Trailing fields mean nothing here.
            while line(input)? != b"\r\n" {}
            return Ok(());
        }
        append(input, length, body)?;
        if line(input)? != b"\r\n" {
            return Err(UNFRAMED);
        }
    }
}

fn line(input: &mut impl BufRead) -> Result<Vec<u8>, Refusal> {
    let mut line = Vec::new();
    input.read_until(b'\n', &mut line).map_err(Refusal::unread)?;
    match line[..] {
        [.., b'\r', b'\n'] => Ok(line),
        [.., b'\n'] => Err(UNFRAMED),
        _ => Err(CUT_SHORT),
    }
}

//! A request's line and header fields, and whose request it is.

use std::io::Read;
use std::net::Ipv6Addr;

use super::{Connection, Refusal};

const LONGEST_HEAD: usize = 64 << 10;
const MOST_FIELDS: usize = 128;

pub struct Head {
    pub method: String,
    target: String,
    pub(super) is_version_1_0: bool,
    /// With names in lower case.
    fields: Vec<(String, String)>,
}

impl Connection {
    pub fn read_head(&mut self) -> Result<Head, Refusal> {
        let too_long = || Refusal::Status("431 Request Header Fields Too Large", "The request's head is too long.");
        let (mut bytes, mut filled) = (vec![0; LONGEST_HEAD], 0);
        loop {
            let arrived = self.stream.read(&mut bytes[filled..]).map_err(Refusal::unread)?;
            filled += arrived;
            let mut fields = [httparse::EMPTY_HEADER; MOST_FIELDS];
            let mut request = httparse::Request::new(&mut fields);
            let parsed = request.parse(&bytes[..filled]);
            self.omits_body = request.method == Some("HEAD");
            return Err(match parsed {
                Ok(httparse::Status::Complete(length)) => {
                    self.early = bytes[length..filled].to_vec();
                    return Ok(Head::new(&request));
                }
                Ok(_) if filled == LONGEST_HEAD && request.path.is_none() => {
                    Refusal::Status("414 URI Too Long", "The address is too long.")
                }
                Ok(_) if filled == LONGEST_HEAD => too_long(),
                Ok(_) if arrived > 0 => continue,
                Err(httparse::Error::TooManyHeaders) => too_long(),
                Err(httparse::Error::Version) if has_version(&bytes[..filled]) => {
                    Refusal::Status("505 HTTP Version Not Supported", "mexly speaks HTTP/1.1.")
                }
                _ => Refusal::bad("The request is malformed."),
            });
        }
    }
}

/// Whether the request line is well formed as far as the number of its version.
fn has_version(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().split(|&byte| byte == b' ').nth(2).is_some_and(|word| word.starts_with(b"HTTP/"))
}

impl Head {
    fn new(request: &httparse::Request<'_, '_>) -> Self {
        let field = |field: &httparse::Header<'_>| {
            (field.name.to_lowercase(), String::from_utf8_lossy(field.value.trim_ascii()).into_owned())
        };
        Self {
            method: request.method.unwrap_or_default().to_owned(),
            target: request.path.unwrap_or_default().to_owned(),
            is_version_1_0: request.version == Some(0),
            fields: request.headers.iter().map(field).collect(),
        }
    }

    /// The authority and the rest, of a target that is a whole address.
    fn absolute_target(&self) -> Option<(&str, &str)> {
        let (_, rest) = self.target.split_once("://").filter(|(scheme, _)| scheme.eq_ignore_ascii_case("http"))?;
        Some(rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len())))
    }

    pub fn path(&self) -> &str {
        let target = self.absolute_target().map_or(&*self.target, |(_, rest)| rest);
        target.split('?').next().filter(|path| !path.is_empty()).unwrap_or("/")
    }

    pub(super) fn values(&self, name: &str) -> Vec<&str> {
        self.fields.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect()
    }

    /// The members of a field that is a list, in lower case. It may come on several lines.
    pub(super) fn list(&self, name: &str) -> Vec<String> {
        let members = self.values(name).into_iter().flat_map(|value| value.split(','));
        members.map(|member| member.trim().to_ascii_lowercase()).filter(|member| !member.is_empty()).collect()
    }

    /// Another site can reach this server only under its own name, or with its own origin.
    /// The port may be any, so that a forwarded one works.
    pub fn check_origin(&self) -> Result<(), Refusal> {
        let malformed = || Refusal::bad("A request needs one valid Host.");
        let host = match self.values("host")[..] {
            [host] => authority(host).ok_or_else(malformed)?,
            [] if self.is_version_1_0 => ("localhost".to_owned(), 80),
            _ => return Err(malformed()),
        };
        let host = self.absolute_target().map_or(Some(host), |(own, _)| authority(own)).ok_or_else(malformed)?;
        let is_own = |origin: &&str| origin.strip_prefix("http://").and_then(authority).as_ref() == Some(&host);
        let is_local = ["127.0.0.1", "localhost", "[::1]"].contains(&&*host.0);
        let foreign = Refusal::Status("403 Forbidden", "mexly answers only its own page, at 127.0.0.1 or localhost.");
        if is_local && self.values("origin").iter().all(is_own) { Ok(()) } else { Err(foreign) }
    }
}

/// A host in its usual spelling, and its port.
fn authority(text: &str) -> Option<(String, u16)> {
    let (name, port) = text.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((text, ""));
    let is_allowed = |next: char| next.is_ascii_alphanumeric() || "-._~%!$&'()*+,;=".contains(next);
    let name = match name.strip_prefix('[') {
        Some(address) => format!("[{}]", address.strip_suffix(']')?.parse::<Ipv6Addr>().ok()?),
        None => name.chars().all(is_allowed).then(|| name.to_ascii_lowercase())?,
    };
    let port = if port.is_empty() { "80" } else { port };
    Some((name, port.parse().ok().filter(|_| !port.starts_with('+'))?))
}

//! The envelope of every proof: the rules, the statement, and the evidence.

use std::io::{self, BufReader, Read};

use mexly_context::{Context, Error, Result};
use mexly_rules::{Argument, Rules, RulesSource};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Claim, Failure, Theorem, Verdict, automatic, ensure, layers, periodic};

const FORMAT: &str = "mexly certificate";
const VERSION: u64 = 1;

/// The evidence for a theorem. None of it is believed before it is verified.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Periodic(periodic::Proof),
    Layers(layers::Proof),
    Automatic(Box<automatic::Proof>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    version: u64,
    rules: StoredRules,
    pub claim: Option<Claim>,
    pub theorem: Theorem,
    pub proof: Proof,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRules {
    text: String,
    /// Each parameter's name, if one was given, and its value.
    arguments: Vec<(Option<String>, String)>,
    misere: bool,
}

/// A certificate that the checker has accepted. There is no other way to get one.
#[derive(Debug, Clone)]
pub struct Checked(Certificate);

impl Proof {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Periodic(_) => "periodic",
            Self::Layers(_) => "layers",
            Self::Automatic(_) => "automatic",
        }
    }

    /// With a claim, the theorem must establish it and say so.
    fn verify(&self, rules: &Rules, claim: Option<&Claim>, context: &Context) -> Verdict<Theorem> {
        match self {
            Self::Periodic(proof) => periodic::verify(proof, rules, claim, context),
            Self::Layers(proof) => layers::verify(proof, rules, claim, context),
            Self::Automatic(proof) => automatic::verify(proof, rules, claim, context),
        }
    }
}

impl Certificate {
    /// [`Certificate::read`], within the default limits.
    pub fn from_json(text: &str, origin: &str) -> Result<Self> {
        Self::read(text, origin, &Context::default())
    }

    /// Reads a certificate without judging it. `origin` is what messages call the text.
    pub fn read(text: &str, origin: &str, context: &Context) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u64,
        }
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::input(format!("{origin} is not a readable certificate: {cause}"))
                .help("write one with `mexly analyze GAME --certificate FILE`")
        };
        let Header { format, version } = parse(text, context)?.map_err(|error| unreadable(&error))?;
        if format != FORMAT {
            return Err(unreadable(&format_args!("its format is not \"{FORMAT}\"")));
        }
        if version != VERSION {
            return Err(Error::input(format!(
                "{origin} has version {version}, and this mexly reads version {VERSION}"
            ))
            .help("check it with the mexly that wrote it, or prove the game again"));
        }
        context.check_memory(bytes_once_parsed(text, context)?)?;
        parse(text, context)?.map_err(|error| unreadable(&error))
    }

    /// One line for each top-level field, so that a large proof stays compact.
    pub fn to_json(&self) -> String {
        let fields = serde_json::json!(self);
        let lines = fields.as_object().into_iter().flatten().map(|(name, value)| format!("  \"{name}\": {value}"));
        format!("{{\n{}\n}}\n", lines.collect::<Vec<_>>().join(",\n"))
    }

    /// Compiles the stored rules, verifies the proof against them, and compares the statement.
    pub fn check(self, context: &Context) -> Verdict<(Checked, Rules)> {
        let StoredRules { text, arguments, misere } = self.rules;
        let arguments = arguments.into_iter().map(|(name, value)| Argument { name, value }).collect();
        let checked = Rules::compile(RulesSource { text, arguments, misere }, "the certificate's rules", context)
            .map_err(Failure::from)
            .and_then(|rules| Ok((Checked::new(&rules, self.claim.as_ref(), self.proof, context)?, rules)));
        let (checked, rules) = checked.map_err(|failure| match failure {
            Failure::Error(Error::Input(bad)) => Failure::Rejected(bad.to_string()),
            failure => failure,
        })?;
        let proved = checked.theorem();
        ensure!(
            (proved.about, &proved.statement) == (self.theorem.about, &self.theorem.statement),
            "it does not state what its proof shows about the {}, which is:\n{}",
            proved.about.name(),
            proved.statement
        );
        Ok((checked, rules))
    }
}

/// The outer error is a limit, and the inner one is about the text.
fn parse<T: DeserializeOwned>(text: &str, context: &Context) -> Result<serde_json::Result<T>> {
    struct Watched<'a>(&'a [u8], &'a Context);
    impl Read for Watched<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1.check().map_err(|_| io::ErrorKind::Other)?;
            self.0.read(buffer)
        }
    }
    let parsed = serde_json::from_reader(BufReader::new(Watched(text.as_bytes(), context)));
    context.check().map(|()| parsed)
}

/// At most what the text and the certificate take together: each list, string and number has a mark in the text.
fn bytes_once_parsed(text: &str, context: &Context) -> Result<u128> {
    let cost = |byte: &u8| match byte {
        b'{' | b'[' => 160,
        b'"' => 32,
        b',' => 16,
        _ => 3u64,
    };
    let add = |total, chunk: &[u8]| context.check().map(|()| total + u128::from(chunk.iter().map(cost).sum::<u64>()));
    text.as_bytes().chunks(1 << 20).try_fold(0, add)
}

impl Checked {
    /// Verifies a fresh proof, and writes its certificate.
    pub fn new(rules: &Rules, claim: Option<&Claim>, proof: Proof, context: &Context) -> Verdict<Self> {
        ensure!(claim.is_none_or(|claim| claim.losing.is_some() || claim.value.is_some()), "the claim is empty");
        let theorem = proof.verify(rules, claim, context)?;
        let RulesSource { text, arguments, misere } = rules.source.clone();
        let arguments = arguments.into_iter().map(|argument| (argument.name, argument.value)).collect();
        let rules = StoredRules { text, arguments, misere };
        Ok(Self(Certificate { format: FORMAT.into(), version: VERSION, rules, claim: claim.cloned(), theorem, proof }))
    }

    pub fn certificate(&self) -> &Certificate {
        &self.0
    }

    pub fn theorem(&self) -> &Theorem {
        &self.0.theorem
    }
}

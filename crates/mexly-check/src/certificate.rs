//! The envelope of every proof: the rules, the statement, and the evidence.

use std::io::{self, BufReader, Read};

use mexly_context::{Context, Error, Result, message};
use mexly_rules::{Argument, Rules, RulesFamily, RulesSource, Unknowns};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::automatic::family;
use crate::{Claim, Failure, Statement, Theorem, Verdict, automatic, ensure, layers, periodic, quotient};

const FORMAT: &str = "mexly certificate";
const VERSION: u64 = 5;

/// The evidence for a theorem. None of it is believed before it is verified.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Periodic(periodic::PeriodProof),
    Layers(layers::LayersProof),
    Automatic(Box<automatic::AutomatonProof>),
    /// From version 4 on.
    Family(family::FamilyProof),
    /// From version 5 on, like the next.
    Quotient(Box<quotient::Quotient>),
    Tame(Box<quotient::TameProof>),
}

/// A file that holds a proof. Its statement `S` is a tree, or in version 1 a sentence.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate<S = Statement> {
    format: String,
    version: u64,
    rules: StoredRules,
    pub claim: Option<Claim>,
    pub theorem: Theorem<S>,
    pub proof: Proof,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRules {
    text: String,
    /// Each parameter's name, if one was given, and its value.
    arguments: Vec<(Option<String>, String)>,
    misere: bool,
    /// From version 3 on: the theorem is about the positions of so many heaps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heaps: Option<usize>,
    /// From version 4 on: the theorem is for all values of these, which stand in braces in the arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unknowns: Vec<String>,
}

/// A certificate that the checker has accepted. There is no other way to get one.
#[derive(Debug, Clone)]
pub struct Checked(Certificate);

/// A file whose proof the checker has accepted.
pub struct Opened {
    pub checked: Checked,
    pub rules: Rules,
    /// What a file of version 1 says that it proves. The checker has no words, so the caller must compare this.
    pub unchecked_sentence: Option<Theorem<String>>,
}

impl Proof {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Periodic(proof) if proof.saltus > 0 => "arithmetic-periodic",
            Self::Periodic(_) => "periodic",
            Self::Layers(_) => "layers",
            Self::Automatic(_) => "automatic",
            Self::Family(_) => "family",
            Self::Quotient(_) => "quotient",
            Self::Tame(_) => "tame",
        }
    }
}

impl Certificate {
    /// Reads a file, verifies its proof, and compares the trees. `origin` is what messages call the text.
    pub fn open(text: &str, origin: &str, context: &Context) -> Verdict<Opened> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u64,
        }
        let Header { format, version } = parse(text, origin, context)?;
        if format != FORMAT {
            return Err(unreadable(origin, &format_args!("its format is not \"{FORMAT}\"")).into());
        }
        if !(1..=VERSION).contains(&version) {
            let error = Error::input(format!("{origin} has version {version}, and this mexly reads 1 to {VERSION}"));
            return Err(error.help("check it with the mexly that wrote it, or prove the game again").into());
        }
        context.check_memory(bytes_once_parsed(text, context)?)?;
        if version == 1 {
            let (sentence, opened) = parse::<Certificate<String>>(text, origin, context)?.verify(context)?;
            return Ok(Opened { unchecked_sentence: Some(sentence), ..opened });
        }
        // The stored formulas stay text, since nothing but a comparison is asked of them.
        let (stored, opened) = parse::<Certificate<Statement<String>>>(text, origin, context)?.verify(context)?;
        let proved = opened.checked.theorem();
        let is_same = matches!((serde_json::to_vec(&stored), serde_json::to_vec(proved)), (Ok(a), Ok(b)) if a == b);
        ensure!(is_same, "it does not state what its proof shows about the {}", proved.about.name());
        Ok(opened)
    }

    /// One line for each top-level field, so that a large proof stays compact.
    pub fn to_json(&self) -> String {
        let fields = serde_json::json!(self);
        let lines = fields.as_object().into_iter().flatten().map(|(name, value)| format!("  \"{name}\": {value}"));
        format!("{{\n{}\n}}\n", lines.collect::<Vec<_>>().join(",\n"))
    }
}

impl<S> Certificate<S> {
    /// Compiles the stored rules, and verifies the proof against them. The stored theorem is only handed back.
    fn verify(self, context: &Context) -> Verdict<(Theorem<S>, Opened)> {
        let StoredRules { text, arguments, misere, heaps, unknowns } = self.rules;
        ensure!(unknowns.is_empty() || self.version >= 4, "version {} has no unknowns", self.version);
        ensure!(heaps.is_none() || self.version >= 3, "version {} has no number of heaps", self.version);
        let arguments = arguments.into_iter().map(|(name, value)| Argument { name, value }).collect();
        let (source, unknowns) =
            (RulesSource { text, arguments, misere, heaps }, Unknowns { names: unknowns, in_text: false });
        let checked = RulesFamily::compile_braced(source, unknowns, "the certificate's rules", context)
            .map(|family| family.symbolic)
            .map_err(Failure::from)
            .and_then(|rules| Ok((Checked::new(&rules, self.claim.as_ref(), self.proof, context)?, rules)));
        match checked {
            Ok((checked, rules)) => Ok((self.theorem, Opened { checked, rules, unchecked_sentence: None })),
            Err(Failure::Error(Error::Input(bad))) => Err(Failure::Rejected(bad.to_string())),
            Err(failure) => Err(failure),
        }
    }
}

fn unreadable(origin: &str, cause: &dyn std::fmt::Display) -> Error {
    Error::input(format!("{origin} is not a readable certificate: {cause}")).help(message!("write one with {Certify}"))
}

fn parse<T: DeserializeOwned>(text: &str, origin: &str, context: &Context) -> Result<T> {
    struct Watched<'a>(&'a [u8], &'a Context);
    impl Read for Watched<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1.check().map_err(|_| io::ErrorKind::Other)?;
            self.0.read(buffer)
        }
    }
    let parsed = serde_json::from_reader(BufReader::new(Watched(text.as_bytes(), context)));
    context.check().and_then(|()| parsed.map_err(|error| unreadable(origin, &error)))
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
    /// Verifies a fresh proof, and writes its certificate. With a claim, the theorem must establish it and say so.
    pub fn new(rules: &Rules, claim: Option<&Claim>, proof: Proof, context: &Context) -> Verdict<Self> {
        ensure!(claim.is_none_or(|claim| claim.losing.is_some() || claim.value.is_some()), "the claim is empty");
        let is_whole = claim.is_none_or(|claim| claim.grundy.is_none() || claim.losing.is_some());
        ensure!(is_whole, "the claim names a value, but no positions");
        let is_family = matches!(proof, Proof::Family(_));
        ensure!(
            is_family != rules.unknowns.names.is_empty(),
            "a proof for a family needs unknowns, and no other has any"
        );
        let theorem = match &proof {
            Proof::Family(proof) => family::verify(proof, rules, claim, context)?,
            Proof::Periodic(proof) => periodic::verify(proof, rules, claim, context)?,
            Proof::Quotient(proof) => quotient::verify(proof, rules, claim, context)?,
            Proof::Tame(proof) => quotient::tame::verify(proof, rules, claim, context)?,
            Proof::Layers(proof) => layers::verify(proof, rules, claim, context)?,
            Proof::Automatic(proof) => automatic::verify(proof, rules, claim, context)?,
        };
        let RulesSource { text, arguments, misere, heaps } = rules.source.clone();
        let arguments = arguments.into_iter().map(|argument| (argument.name, argument.value)).collect();
        let rules = StoredRules { text, arguments, misere, heaps, unknowns: rules.unknowns.names.clone() };
        Ok(Self(Certificate { format: FORMAT.into(), version: VERSION, rules, claim: claim.cloned(), theorem, proof }))
    }

    pub fn certificate(&self) -> &Certificate {
        &self.0
    }

    pub fn theorem(&self) -> &Theorem {
        &self.0.theorem
    }
}

//! Sweeps, in pieces that Python can run here or hand to a cluster.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use mexly::sweep::{self, Member, Shard, SweepDefinition, SweepRow};
use mexly_run::sweep::{RowFormat, share_memory};
use pyo3::prelude::*;
use serde_json::Value;

use crate::running::{InputError, Limits, exception, run};

#[pyclass(frozen, module = "mexly._native")]
pub struct Sweep(sweep::Sweep);

/// The file of a sweep's rows, which is locked until it is closed.
#[pyclass(frozen, module = "mexly._native")]
pub struct Results {
    file: Mutex<Option<mexly_run::sweep::ResultsFile>>,
    /// The rows that it held when it was opened, but for those that this run may improve on.
    #[pyo3(get)]
    earlier: Vec<String>,
}

fn invalid(error: impl ToString) -> PyErr {
    InputError::new_err(error.to_string())
}

fn text(row: SweepRow) -> String {
    Value::Object(row).to_string()
}

#[pymethods]
impl Sweep {
    /// Completes a definition with each game's limits and with the text of its rules file.
    #[staticmethod]
    fn define(py: Python<'_>, definition: &str, limits: Limits) -> PyResult<String> {
        let (_, memory_limit) = share_memory(limits.context(), limits.memory);
        let definition = serde_json::from_str(definition).map_err(invalid)?;
        let definition = SweepDefinition { time_limit: limits.time(), memory_limit, ..definition };
        let sweep = run(py, Limits::default(), |context| mexly_run::sweep::open(definition, context))?;
        serde_json::to_string(sweep.definition()).map_err(invalid)
    }

    #[new]
    fn new(definition: &str) -> PyResult<Self> {
        sweep::Sweep::new(serde_json::from_str(definition).map_err(invalid)?).map(Self).map_err(exception)
    }

    fn members(&self, py: Python<'_>, shard: &str) -> PyResult<Vec<Vec<i64>>> {
        let shard: Shard = shard.parse().map_err(invalid)?;
        let members = run(py, Limits::default(), |context| self.0.members(shard, context))?;
        Ok(members.into_iter().map(Member::into_vec).collect())
    }

    /// Each row goes into `results` as soon as it is known.
    fn rows(
        &self,
        py: Python<'_>,
        members: Vec<Vec<i64>>,
        results: Option<&Results>,
        limits: Limits,
    ) -> PyResult<Vec<String>> {
        let members: Vec<Member> = members.into_iter().map(Member::from).collect();
        run(py, Limits { time: None, ..limits }, |context| {
            let (context, _) = share_memory(context.clone(), limits.memory);
            let mut rows = Vec::new();
            mexly_run::sweep::run(&self.0, &members, RowFormat::Json, &context, &mut |lines| {
                results.map(|results| results.add(lines)).transpose()?;
                rows.extend(String::from_utf8_lossy(lines).lines().map(str::to_owned));
                Ok(())
            })?;
            Ok(rows)
        })
    }

    fn failed_row(&self, member: Vec<i64>, error: &str) -> String {
        text(self.0.failed_row(&member, error))
    }
}

#[pymethods]
impl Results {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, sweep: &Sweep) -> PyResult<Self> {
        if RowFormat::of_file(&path) != RowFormat::Json {
            return Err(invalid("from Python a sweep is saved as JSON lines; name a file such as rows.jsonl"));
        }
        let mut earlier = Vec::new();
        let file = run(py, Limits::default(), |context| {
            mexly_run::sweep::ResultsFile::open(&path, None, &sweep.0, context, &mut |row| earlier.push(text(row)))
        })?;
        Ok(Self { file: Mutex::new(Some(file)), earlier })
    }

    fn append(&self, row: &str) -> PyResult<()> {
        self.add(&RowFormat::Json.line(&serde_json::from_str(row).map_err(invalid)?)).map_err(exception)
    }

    fn close(&self, py: Python<'_>, sweep: &Sweep) -> PyResult<()> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner).take();
        py.detach(|| file.map_or(Ok(()), |file| file.close(&sweep.0))).map_err(exception)
    }
}

impl Results {
    fn add(&self, lines: &[u8]) -> mexly::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.as_mut().ok_or_else(|| mexly::Error::input("the file of results is closed"))?.append(lines)
    }
}

//! What the command line calls the settings and commands that messages name.

use mexly::Control;

pub fn flags(control: Control) -> &'static str {
    match control {
        Control::TimeLimit => "--time-limit",
        Control::MoreTime => "--time-limit SECONDS",
        Control::MemoryLimit => "--memory-limit",
        Control::MoreMemory => "--memory-limit SIZE",
        Control::Checkpoint => "--checkpoint",
        Control::Misere => "--misere",
        Control::Scoring => "--scoring",
        Control::Explain => "--explain",
        Control::Json => "--json",
        Control::Bound => "--to",
        Control::Filter => "--where",
        Control::Sum => "--sum",
        Control::Term => "--term",
        Control::Offset => "--offset",
        Control::HeapCount => "--heaps",
        Control::Outcomes => "--outcomes",
        Control::PPositions => "--p-positions",
        Control::PalaceNumbers => "--palace-numbers",
        Control::Fold => "--fold",
        Control::Shift => "--shift",
        Control::Claim => "--claim",
        Control::ValueClaim => "--value",
        Control::GrundyValue => "--grundy",
        Control::Layers => "`--layers M`",
        Control::GameFilter => "--if",
        Control::Shard => "--shard",
        Control::Slope => "--slope",
        Control::AsListed => "--as-listed",
        Control::Solve => "`mexly solve`",
        Control::Table => "`mexly table`",
        Control::Analyze => "`mexly analyze`",
        Control::Certify => "`mexly analyze GAME --certificate FILE`",
        Control::Invent => "`mexly invent`",
        Control::Catalog => "`mexly games`",
        Control::GamePage => "`mexly games NAME`",
        Control::LineOfPlay => "`mexly hanoi`",
    }
}

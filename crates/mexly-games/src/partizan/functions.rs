//! What the calculator can ask about Golden Nugget.

use mexly_context::{Error, Result};
use mexly_numbers::Int;
use mexly_values::calculator::{Function, Item, Workspace};

use super::nugget::Nugget;

/// The calculator's functions that belong to games of the catalog.
pub const FUNCTIONS: &[Function] = &[
    Function::new("nugget_heap(G)", "the least Golden Nugget heap with this reduced form", |workspace, arguments| {
        nugget_heap(workspace, &arguments[0], &Int::ONE)
    }),
    Function::new("nugget_heap(G, i)", "the i-th such heap", |workspace, arguments| {
        workspace.integer(&arguments[1]).and_then(|place| nugget_heap(workspace, &arguments[0], &place))
    }),
];

fn nugget_heap(workspace: &mut Workspace, form: &Item, place: &Int) -> Result<Item> {
    let form = workspace.reduced_value(form)?;
    let nugget = Nugget::of_value(form, &mut workspace.values)?.ok_or_else(|| {
        Error::input("no Golden Nugget heap has this reduced form")
            .help("the forms are 1, the numbers between 2/3 and 1, and s and {1|s} for s = 0, 1/2, 5/8, 21/32, ...")
    })?;
    nugget.heap(place, workspace.values.context()).map(Item::from)
}

//! Boxes that hold more than was asked for, since moves may lead beyond it.

use mexly_compile::NumericRules;

use crate::table::bounding_box::{BoundingBox, Point};

/// `shape`, enlarged to `sizes` at least. Coordinates that are interchangeable, and had equal room, still have.
pub fn enlarged(shape: &BoundingBox, sizes: &[usize], rules: &NumericRules) -> Option<BoundingBox> {
    let mut larger: Point = shape.sizes().iter().zip(sizes).map(|(old, new)| *old.max(new)).collect();
    for class in
        rules.classes().filter(|class| class.iter().all(|&axis| shape.sizes()[axis] == shape.sizes()[class[0]]))
    {
        equalise(&mut larger, &class);
    }
    BoundingBox::of_sizes(larger)
}

/// As large a box around `shape` as cell numbers allow. Only a hash table can hold its cells.
pub fn roomy(shape: &BoundingBox, rules: &NumericRules) -> BoundingBox {
    let mut sizes = Point::from_slice(shape.sizes());
    rules.classes().for_each(|class| equalise(&mut sizes, &class));
    let mut roomy = BoundingBox::of_sizes(sizes).unwrap_or_else(|| shape.clone());
    for grow in [|size: usize| size.saturating_mul(16), |size: usize| size + size / 8 + 1] {
        while let Some(larger) = BoundingBox::of_sizes(roomy.sizes().iter().copied().map(grow).collect()) {
            roomy = larger;
        }
    }
    roomy
}

fn equalise(sizes: &mut [usize], class: &[usize]) {
    let most = class.iter().map(|&axis| sizes[axis]).max().unwrap_or(0);
    class.iter().for_each(|&axis| sizes[axis] = most);
}

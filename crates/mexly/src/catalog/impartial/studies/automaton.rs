//! The cellular automaton of Cook, Larsson and Neary, which computes blocking Wythoff for every k.

/// Yields the rows x = 0, 1, ... of v(x, y), the palace number less k. Palaces are the negative cells.
///
/// A cell depends on six neighbours, and k enters only through the cells off the board.
pub struct QueenAutomaton {
    /// The rows x - 2 and x - 1, each from y = -2.
    earlier: [Vec<i64>; 2],
}

impl QueenAutomaton {
    pub fn new(k: u32, width: u16) -> Self {
        let mut outside = vec![0; usize::from(width) + 2];
        outside[..2].fill(k.into());
        Self { earlier: [outside.clone(), outside] }
    }
}

impl Iterator for QueenAutomaton {
    type Item = Vec<i64>;

    fn next(&mut self) -> Option<Vec<i64>> {
        let [far, near] = &self.earlier;
        let palace = |v: i64| i64::from(v < 0);
        let mut row = vec![0; far.len()];
        for y in 2..row.len() {
            let (a, b, c, d, e, f) = (far[y - 2], far[y - 1], near[y - 2], near[y - 1], near[y], row[y - 1]);
            let correction = 3 * palace(a) - 2 * palace(b) - 2 * palace(c) - palace(d) + palace(e) + palace(f);
            row[y] = a - b - c + e + f + correction;
        }
        let on_board = row[2..].to_vec();
        self.earlier.swap(0, 1);
        self.earlier[1] = row;
        Some(on_board)
    }
}

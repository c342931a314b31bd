//! What is left to pay on a cart, while discounts are applied to it one after another.

use std::cmp::Reverse;

use crate::cart::Line;

/// Units of one line that have the same amount left to pay.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    pub line: usize,
    pub each: i64,
    pub count: i64,
}

#[derive(Clone)]
pub struct Balance {
    /// What is left on each line.
    pub lines: Vec<i64>,
    /// What is left on each unit, in the order of the lines. Percentages and amounts do not update
    /// it, which is safe since they are applied after every discount that reads it.
    units: Vec<Units>,
}

impl Units {
    pub fn amount(self) -> i64 {
        self.each * self.count
    }

    /// Splits off as many of these units as are still `wanted`, and counts them against it.
    pub fn take(&mut self, wanted: &mut i64) -> Self {
        let count = self.count.min(*wanted);
        self.count -= count;
        *wanted -= count;
        Self { count, ..*self }
    }
}

impl Balance {
    pub fn new(lines: &[Line]) -> Self {
        let units = lines.iter().enumerate().map(|(line, it)| Units {
            line,
            each: it.unit_price,
            count: it.quantity.into(),
        });
        Self { lines: lines.iter().map(Line::amount).collect(), units: units.collect() }
    }

    pub fn left_on(&self, scope: &[usize]) -> i64 {
        scope.iter().map(|line| self.lines[*line]).sum()
    }

    /// Takes `amount` off the lines in `scope`, in proportion to what is left on each.
    pub fn spread(&mut self, amount: i64, scope: &[usize]) {
        let weights = Vec::from_iter(scope.iter().map(|line| self.lines[*line]));
        for (line, share) in scope.iter().zip(apportion(amount, &weights)) {
            self.lines[*line] -= share;
        }
    }

    /// Lets `change` split and reprice the units of the lines in `scope`, which must be sorted.
    /// Returns how much it took off.
    pub fn change_units(&mut self, scope: &[usize], change: impl FnOnce(&mut Vec<Units>)) -> i64 {
        let before = self.left_on(scope);
        let is_in_scope = |units: &mut Units| scope.binary_search(&units.line).is_ok();
        let mut changed = Vec::from_iter(self.units.extract_if(.., is_in_scope));
        change(&mut changed);
        scope.iter().for_each(|line| self.lines[*line] = 0);
        for units in changed.into_iter().filter(|units| units.count > 0) {
            self.lines[units.line] += units.amount();
            self.units.push(units);
        }
        merge(&mut self.units);
        before - self.left_on(scope)
    }
}

/// Sorts units by line, the dearest first, and joins those that are alike.
pub fn merge(units: &mut Vec<Units>) {
    units.sort_by_key(|units| (units.line, Reverse(units.each)));
    units.dedup_by(|next, kept| {
        let is_alike = (next.line, next.each) == (kept.line, kept.each);
        if is_alike {
            kept.count += next.count;
        }
        is_alike
    });
}

/// Splits `amount` in proportion to `weights`, by the largest remainder method. Ties go to the
/// earlier weight.
pub fn apportion(amount: i64, weights: &[i64]) -> Vec<i64> {
    let whole = i128::from(weights.iter().sum::<i64>().max(1));
    let (mut shares, mut remainders) = (Vec::with_capacity(weights.len()), Vec::new());
    for (index, weight) in weights.iter().enumerate() {
        let exact = i128::from(amount) * i128::from(*weight);
        shares.push((exact / whole) as i64);
        remainders.push((Reverse((exact % whole) as i64), index));
    }
    remainders.sort_unstable();
    let odd_units = amount - shares.iter().sum::<i64>();
    remainders.into_iter().take(odd_units as usize).for_each(|(_, index)| shares[index] += 1);
    shares
}

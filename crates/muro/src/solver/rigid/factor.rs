//! A sparse, symmetric, positive definite matrix of `K` by `K` blocks, and its Cholesky factor.

use super::pattern::Pattern;

pub(super) type Square<const K: usize> = [[f64; K]; K];

/// The upper triangle. [`Self::factor`] turns it into U, of which the matrix is UᵀU.
#[derive(Debug, Default)]
pub(super) struct SparseMatrix<const K: usize> {
    /// By place. Factored, each holds the inverses of its diagonal's entries.
    pub diagonal: Vec<Square<K>>,
    /// As the pattern numbers them.
    pub blocks: Vec<Square<K>>,
}

#[inline(always)]
pub(super) fn inner<const K: usize>(a: &[f64; K], b: &[f64; K]) -> f64 {
    if K.is_multiple_of(2) {
        // Two sums side by side halve the wait for the result.
        let sums = (1..K / 2).fold([a[0] * b[0], a[1] * b[1]], |[even, odd], i| {
            [even + a[2 * i] * b[2 * i], odd + a[2 * i + 1] * b[2 * i + 1]]
        });
        return sums[0] + sums[1];
    }
    (1..K).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

#[inline(always)]
pub(super) fn add_multiple<const K: usize>(sum: &mut [f64; K], term: &[f64; K], factor: f64) {
    // From copies, which cannot overlap, so that the numbers go side by side.
    let (mut own, term) = (*sum, *term);
    for i in 0..K {
        own[i] += term[i] * factor;
    }
    *sum = own;
}

/// Adds `weight · a bᵀ`.
#[inline(always)]
pub(super) fn add_outer<const K: usize>(sum: &mut Square<K>, a: &[f64; K], b: &[f64; K], weight: f64) {
    let (a, b) = (*a, *b);
    for i in 0..K {
        add_multiple(&mut sum[i], &b, a[i] * weight);
    }
}

/// Subtracts `aᵀ b`.
#[inline(always)]
fn subtract_product<const K: usize>(sum: &mut Square<K>, a: &Square<K>, b: &Square<K>) {
    let (mut own, b) = (*sum, *b);
    for (i, line) in own.iter_mut().enumerate() {
        for k in 0..K {
            add_multiple(line, &b[k], -a[k][i]);
        }
    }
    *sum = own;
}

impl<const K: usize> SparseMatrix<K> {
    pub fn set_identity(&mut self, count: usize, pattern: &Pattern) {
        let identity = std::array::from_fn(|i| std::array::from_fn(|j| f64::from(i == j)));
        self.diagonal.clear();
        self.diagonal.resize(count, identity);
        self.blocks.clear();
        self.blocks.resize(pattern.block_count(), [[0.0; K]; K]);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.diagonal.clone_from(&other.diagonal);
        self.blocks.clone_from(&other.blocks);
    }

    /// The matrix must be at least the identity. Then no pivot is under 1, except by rounding.
    pub fn factor(&mut self, pattern: &Pattern) {
        for row in 0..self.diagonal.len() {
            let mut own = self.diagonal[row];
            for i in 0..K {
                let inverse = 1.0 / own[i][i].max(1.0).sqrt();
                let line = own[i].map(|entry| entry * inverse);
                (i + 1..K).for_each(|j| add_multiple(&mut own[j], &line, -line[j]));
                own[i] = line;
                own[i][i] = inverse;
            }
            self.diagonal[row] = own;
            let blocks = pattern.blocks(row);
            for block in &mut self.blocks[blocks.clone()] {
                for i in 0..K {
                    let line = block[i].map(|entry| entry * own[i][i]);
                    (i + 1..K).for_each(|j| add_multiple(&mut block[j], &line, -own[i][j]));
                    block[i] = line;
                }
            }
            for first in blocks.clone() {
                let below = pattern.column(first);
                let left = self.blocks[first];
                subtract_product(&mut self.diagonal[below], &left, &left);
                let mut target = pattern.blocks(below).start;
                for second in first + 1..blocks.end {
                    while pattern.column(target) != pattern.column(second) {
                        target += 1;
                    }
                    let (done, rest) = self.blocks.split_at_mut(target);
                    subtract_product(&mut rest[0], &left, &done[second]);
                }
            }
        }
    }

    /// Replaces a right-hand side with the solution, once the matrix has been factored.
    pub fn solve(&self, pattern: &Pattern, values: &mut [[f64; K]]) {
        for (row, own) in self.diagonal.iter().enumerate() {
            let mut value = values[row];
            for i in 0..K {
                value[i] *= own[i][i];
                (i + 1..K).for_each(|j| value[j] -= own[i][j] * value[i]);
            }
            values[row] = value;
            for block in pattern.blocks(row) {
                (0..K)
                    .for_each(|i| add_multiple(&mut values[pattern.column(block)], &self.blocks[block][i], -value[i]));
            }
        }
        for (row, own) in self.diagonal.iter().enumerate().rev() {
            let mut value = values[row];
            for block in pattern.blocks(row) {
                (0..K).for_each(|i| value[i] -= inner(&self.blocks[block][i], &values[pattern.column(block)]));
            }
            for i in (0..K).rev() {
                value[i] = (i + 1..K).fold(value[i], |left, j| left - own[i][j] * value[j]) * own[i][i];
            }
            values[row] = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_multiplies_back_to_its_right_hand_side() {
        let mut seed = 7u64;
        let mut random = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 11) as f64 / (1u64 << 52) as f64 - 1.0
        };
        for count in [2, 5, 30] {
            let mut pair = || [(); 2].map(|()| (random().abs() * count as f64) as u32);
            let pairs: Vec<_> = (0..2 * count).map(|_| pair()).filter(|[a, b]| a != b).collect();
            let (mut pattern, mut matrix) = (Pattern::default(), SparseMatrix::<3>::default());
            assert!(pattern.arrange(count, pairs.iter().copied(), usize::MAX));
            matrix.set_identity(count, &pattern);
            let wanted: Vec<[f64; 3]> = (0..count).map(|_| [(); 3].map(|()| random())).collect();
            let mut values = wanted.clone();
            for pair in &pairs {
                let mut places = pair.map(|body| pattern.place(body) as usize);
                places.sort_unstable();
                let sides = [(); 2].map(|()| [(); 3].map(|()| 30.0 * random()));
                let rate = inner(&sides[0], &wanted[places[0]]) + inner(&sides[1], &wanted[places[1]]);
                for (place, side) in places.into_iter().zip(&sides) {
                    add_outer(&mut matrix.diagonal[place], side, side, 1.0);
                    add_multiple(&mut values[place], side, rate);
                }
                let block = pattern.block(places[0] as u32, places[1] as u32) as usize;
                add_outer(&mut matrix.blocks[block], &sides[0], &sides[1], 1.0);
            }
            matrix.factor(&pattern);
            matrix.solve(&pattern, &mut values);
            assert!(values.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-9));
        }
    }

    #[test]
    fn a_chain_costs_one_product_a_body_and_a_dense_heap_is_given_up() {
        let mut pattern = Pattern::default();
        assert!(pattern.arrange(100, (1..100).map(|body| [body - 1, body]), 99));
        assert!(!pattern.arrange(20, (0..20).flat_map(|a| (0..a).map(move |b| [a, b])), 1000));
    }
}

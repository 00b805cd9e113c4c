//! Turns a binary tree into the eight-wide one whose nodes are least exposed in all, by dynamic programming (Ylitie,
//! Karras and Laine 2017).

use super::build::Bounds;
use super::{LEAF, Node};
use crate::simd::Lanes;
use arrayvec::ArrayVec;

/// A node of the binary tree.
pub struct Fork {
    bounds: Bounds,
    content: Content,
    /// At `i`, the least exposure of the wide nodes under it if it may take `i + 1` lanes of the one above.
    costs: [f32; 8],
}

enum Content {
    /// By the number that walks give it.
    Leaf(u32),
    /// At `i`, `shares` has how many of `i + 1` lanes the first child gets. Zero says that it does best as one node.
    Children { children: [u32; 2], shares: [u8; 8], own_share: u8 },
}

impl Fork {
    pub fn leaf(bounds: Bounds, name: u32) -> Self {
        Self { bounds, content: Content::Leaf(name), costs: [0.0; 8] }
    }

    /// Any choice of shares gives a sound tree, so a cost that has overflowed does no harm.
    pub fn over(forks: &[Self], children: [u32; 2], bounds: Bounds, exposure: f32) -> Self {
        let [first, second] = children.map(|child| &forks[child as usize].costs);
        let (mut costs, mut shares) = ([f32::INFINITY; 8], [1; 8]);
        for lanes in 2..=8 {
            for share in 1..lanes {
                let cost = first[share - 1] + second[lanes - share - 1];
                if cost < costs[lanes - 1] {
                    (costs[lanes - 1], shares[lanes - 1]) = (cost, share as u8);
                }
            }
        }
        let (as_node, own_share) = (exposure + costs[7], shares[7]);
        for (index, (cost, share)) in costs.iter_mut().zip(&mut shares).enumerate() {
            if index == 0 || as_node < *cost {
                (*cost, *share) = (as_node, 0);
            }
        }
        Self { bounds, content: Content::Children { children, shares, own_share }, costs }
    }
}

/// The wide tree over a binary one, whose root comes last.
pub fn collapse(forks: &[Fork]) -> Vec<Node> {
    let mut nodes = Vec::new();
    add_node(forks, &forks[forks.len() - 1], &mut nodes);
    nodes.shrink_to_fit();
    nodes
}

fn add_node(forks: &[Fork], top: &Fork, nodes: &mut Vec<Node>) -> u32 {
    let mut members = ArrayVec::new();
    match top.content {
        Content::Leaf(_) => members.push(top),
        Content::Children { children, own_share, .. } => share_out(forks, children, own_share, 8, &mut members),
    }
    let index = nodes.len();
    let inside_out = [Lanes([f32::MAX; 8]), Lanes([f32::MIN; 8])];
    nodes.push(Node { bounds: [inside_out; 3], children: [0; 8] });
    for (lane, member) in members.into_iter().enumerate() {
        let child = match member.content {
            Content::Leaf(name) => LEAF | name,
            Content::Children { .. } => add_node(forks, member, nodes),
        };
        let node = &mut nodes[index];
        node.children[lane] = child;
        for (axis, [low, high]) in node.bounds.iter_mut().enumerate() {
            (low.0[lane], high.0[lane]) = (member.bounds.min[axis], member.bounds.max[axis]);
        }
    }
    index as u32
}

/// Fills at most `lanes` lanes with two children or with what they hold. The first gets at most `share`.
fn share_out<'a>(forks: &'a [Fork], children: [u32; 2], share: u8, lanes: u8, members: &mut ArrayVec<&'a Fork, 8>) {
    for (child, lanes) in children.into_iter().zip([share, lanes - share]) {
        let fork = &forks[child as usize];
        match fork.content {
            Content::Children { children, shares, .. } if shares[usize::from(lanes - 1)] > 0 => {
                share_out(forks, children, shares[usize::from(lanes - 1)], lanes, members);
            }
            _ => members.push(fork),
        }
    }
}

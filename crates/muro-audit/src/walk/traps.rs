//! Places that can be reached but not left.

/// The sets of places that all lead to each other and nowhere else, each in order.
///
/// These are the strongly connected components without an exit, by Kosaraju's two searches.
pub fn dead_ends(exits: &[&[u32]]) -> Vec<Vec<u32>> {
    let mut entries = vec![Vec::new(); exits.len()];
    for (from, exits) in exits.iter().enumerate() {
        exits.iter().for_each(|&to| entries[to as usize].push(from as u32));
    }
    let (mut component, mut dead_ends) = (vec![u32::MAX; exits.len()], Vec::new());
    for root in finishing_order(exits).into_iter().rev() {
        if component[root as usize] != u32::MAX {
            continue;
        }
        component[root as usize] = root;
        let (mut members, mut next) = (vec![root], 0);
        while let Some(&member) = members.get(next) {
            next += 1;
            for &from in &entries[member as usize] {
                if component[from as usize] == u32::MAX {
                    component[from as usize] = root;
                    members.push(from);
                }
            }
        }
        if members.iter().flat_map(|&member| exits[member as usize]).all(|&to| component[to as usize] == root) {
            members.sort_unstable();
            dead_ends.push(members);
        }
    }
    dead_ends
}

/// The places in the order in which a depth-first search from the first is done with them.
fn finishing_order(exits: &[&[u32]]) -> Vec<u32> {
    let (mut seen, mut order, mut stack) = (vec![false; exits.len()], Vec::new(), vec![(0, exits[0].iter())]);
    seen[0] = true;
    while let Some((place, rest)) = stack.last_mut() {
        match rest.find(|&&to| !seen[to as usize]) {
            Some(&to) => {
                seen[to as usize] = true;
                stack.push((to, exits[to as usize].iter()));
            }
            None => {
                order.push(*place);
                stack.pop();
            }
        }
    }
    order
}

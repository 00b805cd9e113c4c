//! Helpers for lists that are kept from step to step, so that steady steps allocate nothing.

use super::tolerance::GROWTH;
use std::ops::Range;

#[inline(always)]
pub(crate) fn slice<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

/// Replaces the item at `index`, or adds it if that is the next.
#[inline(always)]
pub(crate) fn put<T>(list: &mut Vec<T>, index: usize, item: T) {
    match list.get_mut(index) {
        Some(old) => *old = item,
        None => list.push(item),
    }
}

/// Makes room for `count` items in all. A list of large items would waste much if it doubled, as it does by itself.
#[inline]
pub(crate) fn make_room<T>(list: &mut Vec<T>, count: usize) {
    if count > list.capacity() {
        list.reserve_exact(usize::max(count, list.capacity() + list.capacity() / GROWTH) - list.len());
    }
}

/// Declares a struct whose `clone_from` goes field by field, and so reuses the memory of every list in it. The derived
/// one would allocate them all anew.
macro_rules! reusing_clone {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(<$dim:ident: $bound:ident>)? {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $kind:ty,)+
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name $(<$dim: $bound>)? {
            $($(#[$field_attribute])* $field_visibility $field: $kind,)+
        }

        impl $(<$dim: $bound>)? Clone for $name $(<$dim>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)+
            }
        }
    };
}
pub(crate) use reusing_clone;

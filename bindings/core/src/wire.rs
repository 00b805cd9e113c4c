//! How arguments and results cross to and from another language: as a row of 8-byte words, in the declared order.
//!
//! | Value | Words |
//! |---|---|
//! | A number, a flag, a choice or a handle | One `f64` |
//! | A `u64` | Two `f64`s, `high` and `low`, for `high * 2³² + low`. Below 2⁵³, `high` may be zero |
//! | An optional value | 0, or 1 and the value |
//! | A list | Its length, and its items |
//! | Bytes or text | Their length, and the bytes, padded to a whole word |
//! | A vector, a pose, a pair or a record | Its parts |
//! | A definition | For each field that is set, its place counted from 1 and its value; then 0 |

use crate::failure::{Failure, Result};

/// Every whole number below this is exact as an `f64`.
const EXACT: u64 = 1 << 53;

/// A type that can be an argument.
pub(crate) trait Take: Sized {
    fn take(reader: &mut Reader) -> Result<Self>;

    /// Reads it as a field of a definition, where its place has said already that it is set.
    fn set(reader: &mut Reader) -> Result<Self> {
        Self::take(reader)
    }

    /// What stands for it in a definition that does not set it.
    fn absent(field: &'static str) -> Result<Self> {
        Err(Failure::in_field("MISSING", field, "must be given"))
    }
}

/// A type that can be a result.
pub(crate) trait Put {
    fn put(&self, writer: &mut Writer);
}

/// Reads words in order. Past the end it reads NaN, which no argument may be.
pub struct Reader<'a> {
    words: &'a [u64],
    field: &'static str,
}

impl<'a> Reader<'a> {
    /// Begins at the first word.
    pub fn new(words: &'a [u64]) -> Self {
        Self { words, field: "" }
    }

    /// The next word, as a number.
    #[inline]
    pub fn number(&mut self) -> f64 {
        self.words.split_off_first().map_or(f64::NAN, |&word| f64::from_bits(word))
    }

    /// The next two words, as an integer.
    #[inline]
    pub fn wide(&mut self) -> u64 {
        ((self.number() as u64) << 32).wrapping_add(self.number() as u64)
    }

    /// The next bytes.
    pub fn bytes(&mut self) -> Vec<u8> {
        let length = self.number() as usize;
        let words = self.words.split_off(..length.div_ceil(8)).unwrap_or_default();
        let mut bytes = words.iter().map(|word| word.to_ne_bytes()).collect::<Vec<_>>().into_flattened();
        bytes.truncate(length);
        bytes
    }

    /// Reads the argument or field of this name.
    #[inline]
    pub(crate) fn field<T>(&mut self, name: &'static str, take: fn(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.field, name);
        let value = take(self);
        self.field = outer;
        value
    }

    /// A failure of the argument or field that is being read.
    #[cold]
    pub(crate) fn refuse(&self, code: &str, complaint: &str) -> Failure {
        Failure::in_field(code, self.field, complaint)
    }

    /// A whole number between two bounds, which are included.
    #[inline]
    pub(crate) fn whole(&mut self, least: f64, most: f64) -> Result<f64> {
        let number = self.number();
        if (least..=most).contains(&number) && number == number.trunc() {
            return Ok(number);
        }
        Err(self.refuse("OUT_OF_RANGE", &format!("must be a whole number from {least} to {most}, not {number}")))
    }

    /// The length of a list, which cannot be more than the words that are left.
    pub(crate) fn length(&mut self) -> Result<usize> {
        Ok(self.whole(0.0, self.words.len() as f64)? as usize)
    }
}

/// Collects words.
#[derive(Debug, Default)]
pub struct Writer(Vec<u64>);

impl Writer {
    /// One without words.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The words so far.
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// Drops the words. It keeps room for those of a frame, but not for those of a level.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
        self.0.shrink_to(1 << 20);
    }

    /// Adds a number.
    #[inline]
    pub fn number(&mut self, number: f64) {
        self.0.push(number.to_bits());
    }

    /// Adds an integer. Its first word is zero whenever the second alone is exact.
    #[inline]
    pub fn wide(&mut self, integer: u64) {
        let (high, low) = if integer < EXACT { (0, integer) } else { (integer >> 32, integer & 0xffff_ffff) };
        self.number(high as f64);
        self.number(low as f64);
    }

    /// Adds bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as f64);
        self.0.extend(bytes.chunks(8).map(|chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            u64::from_ne_bytes(word)
        }));
    }
}

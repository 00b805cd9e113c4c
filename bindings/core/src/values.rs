//! The plain types that the description may use, and their words.

use crate::failure::Result;
use crate::wire::{Put, Reader, Take, Writer};
use muro::glam::{DQuat, DVec2, DVec3, IVec2};
use muro::{BodyId, ColliderId, Dim, HitboxId, JointId, Pose, Rot2, Shape, TileKind};

/// A list that JavaScript sees as a typed array, and Python as a NumPy array.
pub(crate) type Bulk<T> = Vec<T>;
/// A set of layers or a hash, which JavaScript always sees as a `bigint`.
pub(crate) type Bits = u64;
pub(crate) type Bytes = Vec<u8>;
pub(crate) type Triangle = [u32; 3];
/// The name of a file, which Python also takes as a `PathLike`.
pub(crate) type Path = String;
/// JSON, which JavaScript and Python see parsed.
pub(crate) type Json = String;

/// Gives types their words: how to read one, and how to write one.
macro_rules! values {
    ($($type:ty: |$reader:ident| $take:expr, |$value:ident, $writer:ident| $put:expr;)*) => {$(
        impl Take for $type {
            #[inline]
            fn take($reader: &mut Reader) -> Result<Self> {
                Ok($take)
            }
        }

        impl Put for $type {
            #[inline]
            fn put(&self, $writer: &mut Writer) {
                let $value = self;
                $put
            }
        }
    )*};
}

values! {
    f64: |reader| not_nan(reader)?, |number, writer| writer.number(*number);
    bool: |reader| reader.whole(0.0, 1.0)? == 1.0, |flag, writer| writer.number(u8::from(*flag).into());
    i32: |reader| reader.whole(i32::MIN.into(), i32::MAX.into())? as i32, |own, writer| writer.number((*own).into());
    u32: |reader| reader.whole(0.0, u32::MAX.into())? as u32, |own, writer| writer.number((*own).into());
    usize: |reader| u32::take(reader)? as usize, |own, writer| writer.number(*own as f64);
    u64: |reader| reader.wide(), |own, writer| writer.wide(*own);
    Bytes: |reader| reader.bytes(), |bytes, writer| writer.bytes(bytes);
    String: |reader| utf8(reader)?, |text, writer| writer.bytes(text.as_bytes());
    BodyId: |reader| Self(reader.wide()), |id, writer| writer.wide(id.0);
    JointId: |reader| Self(reader.wide()), |id, writer| writer.wide(id.0);
    TileKind: |reader| Self::from_index(reader.whole(0.0, u16::MAX.into())? as u16),
        |kind, writer| writer.number(kind.index().into());
    DVec2: |reader| Self::from_array(Take::take(reader)?), |vector, writer| vector.to_array().put(writer);
    DVec3: |reader| Self::from_array(Take::take(reader)?), |vector, writer| vector.to_array().put(writer);
    DQuat: |reader| Self::from_array(Take::take(reader)?), |rotation, writer| rotation.to_array().put(writer);
    Rot2: |reader| Self::new(Take::take(reader)?), |rotation, writer| writer.number(rotation.radians());
}

#[inline]
fn not_nan(reader: &mut Reader) -> Result<f64> {
    let number = reader.number();
    if number.is_nan() { Err(reader.refuse("OUT_OF_RANGE", "must not be NaN")) } else { Ok(number) }
}

fn utf8(reader: &mut Reader) -> Result<String> {
    String::from_utf8(reader.bytes()).map_err(|_| reader.refuse("NOT_UTF8", "must be UTF-8"))
}

impl Take for ColliderId {
    fn take(reader: &mut Reader) -> Result<Self> {
        Ok(Self { body: Take::take(reader)?, number: Take::take(reader)? })
    }
}

impl Take for HitboxId {
    fn take(reader: &mut Reader) -> Result<Self> {
        Ok(Self { body: Take::take(reader)?, number: Take::take(reader)? })
    }
}

impl Put for IVec2 {
    fn put(&self, writer: &mut Writer) {
        self.to_array().put(writer);
    }
}

impl<D: Dim<Vector: Take, Rotation: Take>> Take for Pose<D> {
    #[inline]
    fn take(reader: &mut Reader) -> Result<Self> {
        Ok(Self { position: Take::take(reader)?, rotation: Take::take(reader)? })
    }
}

impl<D: Dim<Vector: Put, Rotation: Put>> Put for Pose<D> {
    #[inline]
    fn put(&self, writer: &mut Writer) {
        self.position.put(writer);
        self.rotation.put(writer);
    }
}

impl<D: Dim> Take for Shape<D> {
    fn take(reader: &mut Reader) -> Result<Self> {
        Ok(crate::handles::Handle::<Self>::take(reader)?.read()?.clone())
    }
}

impl<D: Dim> Put for Shape<D> {
    fn put(&self, writer: &mut Writer) {
        writer.handle(self.clone());
    }
}

impl<T: Take + Default + Copy, const N: usize> Take for [T; N] {
    #[inline]
    fn take(reader: &mut Reader) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(reader)?;
        }
        Ok(items)
    }
}

impl<T: Put, const N: usize> Put for [T; N] {
    #[inline]
    fn put(&self, writer: &mut Writer) {
        self.iter().for_each(|item| item.put(writer));
    }
}

impl<T: Take> Take for Option<T> {
    fn take(reader: &mut Reader) -> Result<Self> {
        bool::take(reader)?.then(|| T::take(reader)).transpose()
    }

    fn set(reader: &mut Reader) -> Result<Self> {
        T::take(reader).map(Some)
    }

    fn absent(_: &'static str) -> Result<Self> {
        Ok(None)
    }
}

impl<T: Put> Put for Option<T> {
    #[inline]
    fn put(&self, writer: &mut Writer) {
        self.is_some().put(writer);
        self.iter().for_each(|value| value.put(writer));
    }
}

impl<T: Take> Take for Vec<T> {
    fn take(reader: &mut Reader) -> Result<Self> {
        let length = reader.length()?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(T::take(reader)?);
        }
        Ok(items)
    }
}

impl<T: Put> Put for [T] {
    fn put(&self, writer: &mut Writer) {
        self.len().put(writer);
        self.iter().for_each(|item| item.put(writer));
    }
}

impl<T: Put> Put for Vec<T> {
    fn put(&self, writer: &mut Writer) {
        self.as_slice().put(writer);
    }
}

impl<T: Put + ?Sized> Put for &T {
    #[inline]
    fn put(&self, writer: &mut Writer) {
        T::put(self, writer);
    }
}

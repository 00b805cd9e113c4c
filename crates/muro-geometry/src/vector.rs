//! What generic code may do with a vector, and what callers may pass for one.

use glam::{DVec2, DVec3, Vec2, Vec3};
use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// A vector of one, two or three `f64`s, for code that serves both dimensions.
///
/// Code for one dimension needs none of this: it has glam's own methods.
pub trait Vector:
    sealed::Sealed
    + IntoVector<Self>
    + Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + AddAssign
    + SubAssign
{
    /// The number of components.
    const LEN: usize;
    /// The vector of zeros.
    const ZERO: Self;

    /// The vector whose component `i` is `component(i)`.
    fn from_fn(component: impl FnMut(usize) -> f64) -> Self;

    /// The component along `axis`, which must be below [`Self::LEN`].
    fn at(self, axis: usize) -> f64;

    /// The dot product.
    fn dot(self, other: Self) -> f64;

    /// The vector with `value` in every component.
    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self::from_fn(|_| value)
    }

    /// The unit vector along `axis`.
    #[inline(always)]
    fn axis(axis: usize) -> Self {
        Self::from_fn(|i| if i == axis { 1.0 } else { 0.0 })
    }

    /// The square of the length.
    #[inline(always)]
    fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector in this direction, if there is one.
    #[inline(always)]
    fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-150 && length < f64::INFINITY).then(|| self / length)
    }

    /// What is left without the part along the unit vector `direction`.
    #[inline(always)]
    #[doc(hidden)]
    fn across(self, direction: Self) -> Self {
        self - direction * self.dot(direction)
    }

    /// The smaller of each pair of components.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| if self.at(i) < other.at(i) { self.at(i) } else { other.at(i) },
        )
    }

    /// The larger of each pair of components.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| if self.at(i) > other.at(i) { self.at(i) } else { other.at(i) },
        )
    }

    /// The absolute value of each component.
    #[inline(always)]
    fn abs(self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| self.at(i).abs(),
        )
    }

    /// The largest component.
    #[inline(always)]
    fn max_element(self) -> f64 {
        let mut most = self.at(0);
        for axis in 1..Self::LEN {
            most = if self.at(axis) > most { self.at(axis) } else { most };
        }
        most
    }

    /// The smallest component.
    #[inline(always)]
    fn min_element(self) -> f64 {
        let mut least = self.at(0);
        for axis in 1..Self::LEN {
            least = if self.at(axis) < least { self.at(axis) } else { least };
        }
        least
    }

    /// Whether no component is infinite or NaN.
    #[inline(always)]
    fn is_finite(self) -> bool {
        (self * 0.0).length_squared() == 0.0
    }
}

/// Anything that stands for the vector `V`: `V` itself, glam's `f32` vector, an array of `f64` or `f32`, or a
/// reference to one of those.
pub trait IntoVector<V> {
    /// The same numbers as a `V`.
    fn into_vector(self) -> V;
}

impl sealed::Sealed for f64 {}

impl Vector for f64 {
    const LEN: usize = 1;
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> f64) -> Self {
        component(0)
    }

    #[inline(always)]
    fn at(self, _: usize) -> f64 {
        self
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f64 {
        self * other
    }

    #[inline(always)]
    fn length(self) -> f64 {
        f64::abs(self)
    }
}

impl IntoVector<f64> for f64 {
    #[inline(always)]
    fn into_vector(self) -> f64 {
        self
    }
}

macro_rules! vector {
    ($vector:ident, $single:ident, $length:literal, $($axis:literal),+) => {
        impl sealed::Sealed for $vector {}

        impl Vector for $vector {
            const LEN: usize = $length;
            const ZERO: Self = $vector::ZERO;

            #[inline(always)]
            fn from_fn(mut component: impl FnMut(usize) -> f64) -> Self {
                $vector::new($(component($axis)),+)
            }

            #[inline(always)]
            fn at(self, axis: usize) -> f64 {
                self.to_array()[axis]
            }

            #[inline(always)]
            fn dot(self, other: Self) -> f64 {
                $vector::dot(self, other)
            }
        }

        vector!(@from $vector, $vector, $single, [f64; $length], [f32; $length]);
    };
    (@from $vector:ident, $($source:ty),+) => {
        $(impl IntoVector<$vector> for $source {
            #[inline(always)]
            fn into_vector(self) -> $vector {
                <$vector as Vector>::from_fn(|axis| self[axis].into())
            }
        }

        impl IntoVector<$vector> for &$source {
            #[inline(always)]
            fn into_vector(self) -> $vector {
                (*self).into_vector()
            }
        })+
    };
}

vector!(DVec2, Vec2, 2, 0, 1);
vector!(DVec3, Vec3, 3, 0, 1, 2);

#[cfg(feature = "mint")]
macro_rules! from_mint {
    ($vector:ident, $array:ty, $($source:ty),+) => {
        $(impl IntoVector<$vector> for $source {
            fn into_vector(self) -> $vector {
                <$array>::from(self).into_vector()
            }
        })+
    };
}

#[cfg(feature = "mint")]
const _: () = {
    from_mint!(DVec2, [f32; 2], mint::Vector2<f32>, mint::Point2<f32>);
    from_mint!(DVec2, [f64; 2], mint::Vector2<f64>, mint::Point2<f64>);
    from_mint!(DVec3, [f32; 3], mint::Vector3<f32>, mint::Point3<f32>);
    from_mint!(DVec3, [f64; 3], mint::Vector3<f64>, mint::Point3<f64>);
};

//! The one door to SIMD. Kernels have the same width on every processor and use only exactly rounded
//! operations, so the instruction set changes their speed and never their bits.

pub use fearless_simd::prelude::*;
pub use fearless_simd::{
    Level, Simd, dispatch, f32x4, f32x8, f64x4, i32x8, mask32x8, u8x16, u8x32, u16x8, u16x16, u32x8,
};

/// Eight numbers in memory, aligned for one load.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [f32; 8]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }
}

/// Interleaves the first two lanes of each half of two vectors, and the last two.
#[inline(always)]
pub fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(avx2: Avx2, a: __m256, b: __m256) -> [__m256; 2] {
                [_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)]
            }
        );
        let (simd, a, b) = (a.simd, f32x8::load_array(avx2, a.to_array()), f32x8::load_array(avx2, b.to_array()));
        let [low, high] = unpack(avx2, a.into(), b.into());
        let (low, high): (f32x8<_>, f32x8<_>) = (low.simd_into(avx2), high.simd_into(avx2));
        return [f32x8::load_array(simd, low.to_array()), f32x8::load_array(simd, high.to_array())];
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    [a_low.zip_low(b_low).combine(a_high.zip_low(b_high)), a_low.zip_high(b_low).combine(a_high.zip_high(b_high))]
}

/// The positions of the set bits of a lane mask, lowest first.
#[inline(always)]
pub fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize & 7);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Evaluates `simd => expression` with the best instructions that this processor has, chosen at run time.
/// Whatever the expression calls with `simd` must be `#[inline(always)]`, closures too.
///
/// On x86-64 only AVX2 and the baseline are compiled: eight lanes gain nothing from the levels between or above.
#[cfg(target_arch = "x86_64")]
#[doc(hidden)]
#[macro_export]
macro_rules! with_simd {
    ($simd:ident => $body:expr) => {{
        let level = $crate::raw::simd::Level::new();
        if let Some($simd) = level.as_avx2() {
            $crate::raw::simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            )
        } else {
            let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
            $crate::raw::simd::out_of_line(
                #[inline(always)]
                || $body,
            )
        }
    }};
}

/// Evaluates `simd => expression` with the best instructions that this processor has.
#[cfg(not(target_arch = "x86_64"))]
#[doc(hidden)]
#[macro_export]
macro_rules! with_simd {
    ($simd:ident => $body:expr) => {
        $crate::raw::simd::dispatch!($crate::raw::simd::Level::new(), $simd => $body)
    };
}

/// Keeps the baseline copy of a kernel out of its caller.
#[inline(never)]
pub fn out_of_line<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Asks for the first `bytes` of a value to be fetched into the cache. It has no other effect.
#[inline(always)]
pub fn prefetch<T>(value: Option<&T>, bytes: usize) {
    if let Some(value) = value {
        prefetch_at(std::ptr::from_ref(value).cast(), bytes.min(size_of::<T>()) + 63);
    }
}

/// Asks for the cache line of every 64th of `bytes` from an address, which need not be valid.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "a step is bound by cache misses"))]
pub fn prefetch_at(address: *const u8, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in (0..bytes).step_by(64).map(|offset| address.wrapping_add(offset).cast()) {
        // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing and cannot fault at any address.
        unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (address, bytes);
}

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| muro_fuzz::snapshots::check(bytes));

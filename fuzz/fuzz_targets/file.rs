#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = touchproof_fuzz::readers::file(data);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    touchproof_fuzz::magnitudes::mutate(data, size, max_size, seed)
});

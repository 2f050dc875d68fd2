#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| {
    let _ = touchproof_fuzz::readers::urdf(data);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    touchproof_fuzz::magnitudes::mutate(data, size, max_size, seed)
});

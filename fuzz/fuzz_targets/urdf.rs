#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| {
    let _ = touchproof_fuzz::readers::urdf(data);
});

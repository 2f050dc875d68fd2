#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    touchproof_fuzz::readers::pairs(data);
});

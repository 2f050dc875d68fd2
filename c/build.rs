//! Gives the shared library the name that CMake installs it under, so that a program finds it by that name.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libtouchproof.0.dylib"),
        Ok("windows") => {}
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libtouchproof.so.0"),
    }
    println!("cargo::rerun-if-changed=build.rs");
}

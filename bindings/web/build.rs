//! Gives the module the stack of a native main thread. The default of 1 MiB is too small for the deepest model that is allowed.

fn main() {
    // By default, a change of any script beside this would build the module again.
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
    }
}

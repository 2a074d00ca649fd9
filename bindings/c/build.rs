//! Names the shared library, so that a program finds it by its search path and not where it was built.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libpleach_c.dylib"),
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libpleach_c.so"),
    }
    println!("cargo::rerun-if-changed=build.rs");
}

//! Links the Linux executable at a fixed address, as Go links kustomize and helm. Relocating the tables
//! of wasmtime and its like at every start would take a third of a small build's time.
//!
//! It also leaves out Starlark's 350 constructors, which would run at every start. They fill the tables by which
//! Starlark saves a heap to disk, and krmfn saves none.

const WITHOUT_CONSTRUCTORS: &str =
    "SECTIONS { /DISCARD/ : { *starlark-*.starlark.*.rcgu.o*(.init_array .init_array.*) } } INSERT AFTER .text;\n";

fn main() {
    println!("cargo::rerun-if-env-changed=KRMFN_PIE");
    let is_glibc = std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is_glibc && !is_static && std::env::var_os("KRMFN_PIE").is_none() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // The default linkers read this script, and mold and gold do not.
    let flags = std::env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    if is_glibc && !flags.contains("link") && std::env::var_os("RUSTC_LINKER").is_none() {
        let script = format!("{}/constructors.ld", std::env::var("OUT_DIR").expect("cargo sets it"));
        std::fs::write(&script, WITHOUT_CONSTRUCTORS).expect("the build folder can be written");
        println!("cargo::rustc-link-arg-bins=-T{script}");
    }
}

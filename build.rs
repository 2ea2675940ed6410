//! Links the Linux executable at a fixed address, as Go links kustomize and helm. Relocating the tables
//! of wasmtime and its like at every start would take a third of a small build's time.

fn main() {
    println!("cargo::rerun-if-env-changed=KRMFN_PIE");
    let is_glibc = std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is_glibc && !is_static && std::env::var_os("KRMFN_PIE").is_none() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

fn main() -> std::process::ExitCode {
    krmfn_sdk::run(krmfn_functions::substitute)
}

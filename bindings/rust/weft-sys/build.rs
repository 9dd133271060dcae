fn main() {
    let found = pkg_config::Config::new()
        .atleast_version(env!("CARGO_PKG_VERSION"))
        .probe("weft");
    if let Err(error) = found {
        println!("cargo::error=libweft was not found: install it, or set PKG_CONFIG_PATH");
        eprintln!("{error}");
    }
}

//! Prints the body of the URL in its argument.

use std::error::Error;
use std::process::ExitCode;

fn get() -> Result<(), Box<dyn Error>> {
    let url = std::env::args().nth(1).ok_or("usage: get URL")?;
    let mut response = weft::Client::new()?.get(url).execute()?;
    std::io::copy(&mut response, &mut std::io::stdout().lock())?;
    match response.status() {
        status if status.is_success() => Ok(()),
        status => Err(format!("the server answered {status}").into()),
    }
}

fn main() -> ExitCode {
    match get() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("get: {error}");
            ExitCode::FAILURE
        }
    }
}

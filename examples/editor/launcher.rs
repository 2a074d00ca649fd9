//! Starts `pleach.com`, which lies beside this program, without a console window.
//!
//! On Windows, a program either has a console or is not waited for by shells. So the zip has both kinds under one name.

#![forbid(unsafe_code)]
#![windows_subsystem = "windows"]

#[cfg(windows)]
fn main() {
    use std::io::{self, Write};
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Command, Stdio};

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    // Explorer gives a program nowhere to write to, and another program does.
    let has_reader = !io::stderr().as_raw_handle().is_null();
    let run = || {
        Command::new(std::env::current_exe()?.with_file_name("pleach.com"))
            .args(std::env::args_os().skip(1))
            .creation_flags(CREATE_NO_WINDOW)
            .stderr(if has_reader { Stdio::inherit() } else { Stdio::piped() })
            .spawn()?
            .wait_with_output()
    };
    let (status, message) = match run() {
        Ok(output) => {
            (output.status.code().unwrap_or(1), String::from_utf8_lossy(&output.stderr).into_owned())
        }
        Err(error) => (1, format!("pleach.com cannot be started: {error}\n")),
    };
    if has_reader {
        _ = io::stderr().write_all(message.as_bytes());
    } else if status != 0 {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Pleach")
            .set_description(message)
            .show();
    }
    std::process::exit(status);
}

#[cfg(not(windows))]
fn main() -> Result<(), &'static str> {
    Err("only Windows needs a launcher")
}

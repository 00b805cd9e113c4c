use std::fs;
use std::io::{self, Write};

use muro_cli::Failure;
use muro_cli::output::{Output, write_file};

use crate::scratch;

#[test]
fn a_file_is_replaced_only_when_finished() {
    let folder = scratch("replaced");
    let path = folder.join("trace.jsonl");
    write_file(&path, b"old").unwrap();
    let mut abandoned = Output::create(&path).unwrap();
    abandoned.write_all(&[b'x'; 100_000]).unwrap();
    drop(abandoned);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    write_file(&path, b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_new_file_has_the_usual_permissions_and_an_old_one_keeps_its_own() -> io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = scratch("permissions");
    let (plain, path, link) = (folder.join("plain"), folder.join("written"), folder.join("link"));
    fs::write(&plain, b"")?;
    write_file(&path, b"new")?;
    assert_eq!(fs::metadata(&path)?.permissions(), fs::metadata(&plain)?.permissions());
    fs::set_permissions(&plain, fs::Permissions::from_mode(0o750))?;
    symlink(&plain, &link)?;
    write_file(&link, b"new")?;
    assert!(link.is_symlink());
    assert_eq!(fs::read(&plain)?, fs::read(&path)?);
    assert_eq!(fs::metadata(&plain)?.permissions().mode() & 0o777, 0o750);
    Ok(())
}

#[test]
fn a_path_that_cannot_be_written_is_named() {
    let folder = scratch("unwritable");
    for path in [folder.join("missing/out.png"), folder] {
        let message = write_file(&path, b"").unwrap_err().to_string();
        assert!(message.contains(path.to_str().unwrap()), "{message}");
    }
}

#[test]
fn a_closed_pipe_is_told_from_other_errors() {
    let (reader, mut writer) = io::pipe().unwrap();
    drop(reader);
    let closed = loop {
        // A process that another test is starting can hold the reading end for a moment.
        if let Err(error) = serde_json::to_writer(&mut writer, &1) {
            break error;
        }
    };
    assert_eq!(Failure::from(closed), Failure::ClosedPipe);
    assert_eq!(Failure::from(io::Error::from(io::ErrorKind::BrokenPipe)), Failure::ClosedPipe);
    assert!(matches!(Failure::from(io::Error::from(io::ErrorKind::StorageFull)), Failure::Message(_)));
}

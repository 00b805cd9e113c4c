//! Where results go. Use this instead of `println!`, which panics on a closed pipe or a full disk.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Prints a message or a warning to stderr. A closed stderr is no reason to stop.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a whole file, or leaves the old one as it was.
pub fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(contents)?;
    output.finish()
}

/// Buffered output to stdout or a file, whose errors name the destination.
///
/// A file has no name until [`finish`](Self::finish). If the program ends before that, even by Ctrl-C or a kill, it
/// leaves nothing behind and an existing file untouched.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The nameless file, and its destination.
    spool: Option<(File, PathBuf)>,
}

impl Output {
    /// Standard output.
    pub fn stdout() -> Self {
        Self { name: "the output".into(), writer: BufWriter::new(Box::new(io::stdout())), spool: None }
    }

    /// A file, or standard output for `-`. Call it before long work, so that a wrong path fails at once.
    pub fn create(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::stdout());
        }
        let name = path.display().to_string();
        let open = || match fs::metadata(path) {
            // Devices and pipes have no contents to protect, and must not be replaced.
            Ok(existing) if !existing.is_file() => Ok((File::options().write(true).open(path)?, None)),
            _ => {
                // This removes the draft's name, and the file lives on while it is open.
                let file = Draft::beside(path)?.file.into_file();
                Ok((file.try_clone()?, Some((file, path.to_owned()))))
            }
        };
        let (file, spool) = open().map_err(|error| named(&name, error))?;
        Ok(Self { name, writer: BufWriter::new(Box::new(file)), spool })
    }

    /// Writes what is buffered, and puts a file in its place.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        let Some((mut spool, path)) = self.spool else { return Ok(()) };
        let mut install = || {
            // No portable call gives a name back to a file, so it is copied.
            let mut draft = Draft::beside(&path)?;
            spool.rewind()?;
            io::copy(&mut spool, draft.file.as_file_mut())?;
            // Some file systems report a full disk only when the data is synced.
            draft.file.as_file().sync_all()?;
            Ok(draft.file.into_temp_path().persist(draft.destination)?)
        };
        install().map_err(|error| named(&self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.name, error))
    }
}

fn named(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

/// A temporary file in the destination's folder, since a rename is atomic only within one file system.
struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    fn beside(destination: &Path) -> io::Result<Self> {
        // Through a symbolic link, replace the target and keep the link.
        let destination = fs::canonicalize(destination).unwrap_or_else(|_| destination.to_owned());
        let permissions = fs::metadata(&destination).ok().map(|existing| existing.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // Opened here, the draft has the permissions of any new file. `tempfile` would make it private to the user.
        let create = |draft: &Path| File::create_new(draft);
        let folder = destination.with_file_name(".");
        let file = tempfile::Builder::new().prefix(".muro-").suffix(".part").make_in(folder, create)?;
        if let Some(permissions) = permissions {
            // Not every file system has permissions.
            let _ = file.as_file().set_permissions(permissions);
        }
        Ok(Self { file, destination })
    }
}

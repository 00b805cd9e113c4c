//! Where results go. Use this instead of `println!`, which panics on a closed pipe or a full disk.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Prints a message or a warning to stderr. A closed stderr is no reason to stop.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// Prints a warning to stderr.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// One line of text that cannot steer a terminal: each control character is written out, as `\u001b`. Within a JSON
/// string, that stands for the same character.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let written =
        |letter: char| if letter.is_control() { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() };
    text.chars().map(written).collect::<String>().into()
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
    /// Whether each line is made [`printable`].
    is_text: bool,
}

impl Output {
    /// Standard output, for text. Names in it come from files, so it lets no control character through but the line break.
    pub fn stdout() -> Self {
        Self { name: "the output".into(), writer: BufWriter::new(Box::new(io::stdout())), spool: None, is_text: true }
    }

    /// As [`create`](Self::create), for text.
    pub fn create_text(path: &Path) -> io::Result<Self> {
        Self::create(path).map(|output| Self { is_text: output.spool.is_none(), ..output })
    }

    /// A file, or standard output for `-`. Call it before long work, so that a wrong path fails at once.
    pub fn create(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { is_text: false, ..Self::stdout() });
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
        Ok(Self { name, writer: BufWriter::new(Box::new(file)), spool, is_text: false })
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
        // In UTF-8, the second block of control characters begins with this byte.
        let may_steer = |&byte: &u8| byte == 0xc2 || (byte.is_ascii_control() && byte != b'\n');
        let written = if self.is_text && bytes.iter().any(may_steer) {
            let text = String::from_utf8_lossy(bytes);
            self.writer.write_all(text.split('\n').map(printable).collect::<Vec<_>>().join("\n").as_bytes())
        } else {
            self.writer.write_all(bytes)
        };
        written.map(|()| bytes.len()).map_err(|error| named(&self.name, error))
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

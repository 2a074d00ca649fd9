//! The syntax of ISO 10303-21, for writing.

use std::fmt::{self, Display};
use std::io::{self, Write};

/// Numbers instances and writes them. An error is kept until [`check`](Self::check), so that the many calls that build
/// one solid need not each handle it.
pub(super) struct Instances<'a> {
    out: &'a mut dyn Write,
    count: u64,
    error: Option<io::Error>,
}

/// A reference to an instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Id(u64);

pub(super) struct Real(pub(super) f64);

pub(super) struct Flag(pub(super) bool);

/// A string, with all but printable ASCII escaped.
pub(super) struct Text<'a>(pub(super) &'a str);

/// The items in parentheses.
pub(super) struct List<I>(pub(super) I);

/// Writes one instance, given as for `format!`, and returns its id.
macro_rules! add {
    ($instances:expr, $($text:tt)*) => {
        $instances.add(format_args!($($text)*))
    };
}
pub(super) use add;

impl<'a> Instances<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> Self {
        Self { out, count: 0, error: None }
    }

    pub(super) fn add(&mut self, instance: fmt::Arguments<'_>) -> Id {
        self.count += 1;
        if self.error.is_none() {
            self.error = writeln!(self.out, "#{}={instance};", self.count).err();
        }
        Id(self.count)
    }

    pub(super) fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }
}

impl Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

impl Display for Real {
    /// The shortest digits that read back as the same number, always with a point.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.0 + 0.0;
        if number == 0.0 || (1e-4..1e15).contains(&number.abs()) {
            return write!(f, "{number}{}", if number.fract() == 0.0 { "." } else { "" });
        }
        let text = format!("{number:E}");
        f.write_str(&if text.contains('.') { text } else { text.replace('E', ".E") })
    }
}

impl Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0 { ".T." } else { ".F." })
    }
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |letter: &char| match *letter {
            ' '..='~' => 1,
            '\0'..='\u{ffff}' => 2,
            _ => 4,
        };
        f.write_str("'")?;
        for run in Vec::from_iter(self.0.chars()).chunk_by(|a, b| width(a) == width(b)) {
            match width(&run[0]) {
                1 => f.write_str(&String::from_iter(run).replace('\\', "\\\\").replace('\'', "''"))?,
                bytes => {
                    write!(f, "\\X{bytes}\\")?;
                    run.iter().try_for_each(|&letter| {
                        write!(f, "{:0digits$X}", u32::from(letter), digits = 2 * bytes)
                    })?;
                    f.write_str("\\X0\\")?;
                }
            }
        }
        f.write_str("'")
    }
}

impl<I: IntoIterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        for (index, item) in self.0.clone().into_iter().enumerate() {
            // Some readers have a limit on the length of a line.
            let separator = match index {
                0 => "",
                _ if index % 16 == 0 => ",\n",
                _ => ",",
            };
            write!(f, "{separator}{item}")?;
        }
        f.write_str(")")
    }
}

//! Clocks, memory, and the lines of JSON that hold the results.

use std::time::{Duration, Instant};

use serde_json::Value;

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Reads the wall clock, and the CPU time of all the process's threads.
pub(crate) struct Stopwatch {
    wall: Instant,
    cpu: Duration,
}

impl Stopwatch {
    pub(crate) fn start() -> Outcome<Self> {
        Ok(Self { cpu: cpu_time()?, wall: Instant::now() })
    }

    pub(crate) fn wall_ms(&self) -> f64 {
        milliseconds(self.wall.elapsed())
    }

    pub(crate) fn cpu_ms(&self) -> Outcome<f64> {
        Ok(milliseconds(cpu_time()? - self.cpu))
    }
}

/// The CPU time of all the process's threads so far.
pub(crate) fn cpu_time() -> Outcome<Duration> {
    cpu_clock(false)
}

pub(crate) fn thread_cpu_time() -> Outcome<Duration> {
    cpu_clock(true)
}

#[cfg(unix)]
fn cpu_clock(is_of_thread: bool) -> Outcome<Duration> {
    use rustix::time::{ClockId, clock_gettime};
    Ok(clock_gettime(if is_of_thread { ClockId::ThreadCPUTime } else { ClockId::ProcessCPUTime })
        .try_into()?)
}

#[cfg(not(unix))]
fn cpu_clock(_: bool) -> Outcome<Duration> {
    Err("the benchmark needs Linux".into())
}

/// How often a step is repeated: `min` times, and then until there are `max` or the seconds have passed.
pub(crate) struct Repeat {
    pub(crate) min: usize,
    pub(crate) max: usize,
    pub(crate) seconds: f64,
}

pub(crate) struct Timing {
    pub(crate) samples: usize,
    pub(crate) mean_ms: f64,
}

impl Repeat {
    pub(crate) fn run(self, mut step: impl FnMut(usize) -> Outcome) -> Outcome<Timing> {
        let start = Instant::now();
        let mut samples = 0;
        while samples < self.min || (samples < self.max && start.elapsed().as_secs_f64() < self.seconds) {
            step(samples)?;
            samples += 1;
        }
        Ok(Timing { samples, mean_ms: milliseconds(start.elapsed()) / samples as f64 })
    }
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// A field of the process's status, such as `VmRSS:`.
pub(crate) fn mebibytes(field: &str) -> Outcome<f64> {
    Ok(process_field("/proc/self/status", field)? as f64 / 1024.0)
}

/// All that the process has written so far, to files and to its output.
pub(crate) fn bytes_written() -> Outcome<u64> {
    process_field("/proc/self/io", "wchar:")
}

fn process_field(path: &str, field: &str) -> Outcome<u64> {
    let text = std::fs::read_to_string(path)?;
    let number = text.split_whitespace().skip_while(|word| *word != field).nth(1);
    Ok(number.ok_or_else(|| format!("{path} lacks {field}"))?.parse()?)
}

pub(crate) fn report(operation: &str, mut result: Value) {
    result["op"] = operation.into();
    println!("{result}");
}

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

#[cfg(unix)]
fn cpu_time() -> Outcome<Duration> {
    Ok(rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into()?)
}

#[cfg(not(unix))]
fn cpu_time() -> Outcome<Duration> {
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
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kibibytes = status.split_whitespace().skip_while(|word| *word != field).nth(1);
    Ok(kibibytes.ok_or("the process status lacks its memory")?.parse::<f64>()? / 1024.0)
}

pub(crate) fn report(operation: &str, mut result: Value) {
    result["op"] = operation.into();
    println!("{result}");
}

//! Answers the harness through serde_json's own entry points. `suites.rs` lists the types.

use std::io::{stdin, stdout, BufRead, BufWriter, Write};

use serde::{de::DeserializeOwned, Serialize};

mod suites;

type Check = fn(&str) -> String;

/// `read` is the crate's own `from_str`, which takes no short cut and must give the same value.
fn check<T: Serialize + DeserializeOwned + PartialEq, E>(
    text: &str,
    read: fn(&str) -> Result<T, E>,
    variant: fn(&T) -> &'static str,
) -> String {
    match serde_json::from_str(text) {
        Ok(value) => {
            assert!(read(text).ok().as_ref() == Some(&value), "the crate's from_str disagrees");
            format!("ok\t{}\t{}", variant(&value), serde_json::to_string(&value).unwrap())
        }
        Err(error) => format!("refused\t{error}"),
    }
}

fn main() {
    let mut answers = BufWriter::new(stdout().lock());
    for line in stdin().lock().lines() {
        let line = line.unwrap();
        let parts: Vec<_> = line.splitn(3, '\t').collect();
        let index = |part: usize| parts[part].parse::<usize>().unwrap();
        writeln!(answers, "{}", suites::SUITES[index(0)][index(1)](parts[2])).unwrap();
    }
}

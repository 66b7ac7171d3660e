//! Answers the harness through serde_json's own entry points. `suites.rs` lists the types.

use std::io::{stdin, stdout, BufRead, BufWriter, Write};

use serde::{de::DeserializeOwned, Serialize};

mod suites;

type Check = fn(&str) -> String;

fn check<T: Serialize + DeserializeOwned>(text: &str, variant: fn(&T) -> &'static str) -> String {
    match serde_json::from_str(text) {
        Ok(value) => format!("ok\t{}\t{}", variant(&value), serde_json::to_string(&value).unwrap()),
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

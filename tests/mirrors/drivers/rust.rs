//! Answers the harness through serde_json's own entry points. `suites.rs` lists the types.

use std::io::{stdin, stdout, BufRead, BufWriter, Write};

use serde::{de::DeserializeOwned, Deserialize, Serialize};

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

#[derive(Serialize, Deserialize)]
struct Own<T> {
    held: T,
}

fn answer<T: Serialize, E: std::fmt::Display>(outcome: Result<T, E>) -> String {
    match outcome {
        Ok(value) => format!("ok\t\t{}", serde_json::to_string(&value).unwrap()),
        Err(error) => format!("refused\t{error}"),
    }
}

fn every_route<T: exact::Wire>(text: &str) -> String {
    let in_own_type = match serde_json::from_str::<Own<T>>(&format!(r#"{{"held":{text}}}"#)) {
        Ok(own) => {
            let written = serde_json::to_string(&own).unwrap();
            format!("ok\t\t{}", &written[r#"{"held":"#.len()..written.len() - 1])
        }
        Err(error) => format!("refused\t{error}"),
    };
    let as_raw_json = exact::from_str::<T>(text).and_then(|model| exact::json::to_value(&model));
    [
        answer(exact::from_str::<T>(text)),
        answer(as_raw_json.and_then(|raw| exact::from_value::<T>(&raw))),
        answer(serde_json::from_str::<T>(text)),
        answer(serde_json::from_reader::<_, T>(text.as_bytes())),
        in_own_type,
    ]
    .join("\x1e")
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

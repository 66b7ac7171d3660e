//! Times one side on one payload. `benchmarks/mirrors/__init__.py` has the interface.

use std::ffi::c_long;
use std::hint::black_box;
use std::time::Instant;

use serde::{de::DeserializeOwned, Deserialize, Serialize};

/// What the payloads use and no more. Unknown keys are dropped, and unknown tags refused.
mod baseline {
    use super::*;

    macro_rules! structs {
        ($($name:ident {
            $($field:ident: $type:ty),* $(; $($optional:ident: $held:ty),*)?
        })*) => {$(
            #[derive(Serialize, Deserialize)]
            #[serde(rename_all = "camelCase")]
            pub struct $name {
                $($field: $type,)*
                $($(#[serde(skip_serializing_if = "Option::is_none")] $optional: Option<$held>,)*)?
            }
        )*};
    }

    macro_rules! unions {
        ($($name:ident by $key:literal { $($tag:literal => $member:ident),* })*) => {$(
            #[derive(Serialize, Deserialize)]
            #[serde(tag = $key)]
            pub enum $name {
                $(#[serde(rename = $tag)] $member($member),)*
            }
        )*};
    }

    structs! {
        ActionEnvelope { channel: String, action: Action, server_seq: i64; rejection_reason: String }
        Delta { turn_id: String, part_id: String, content: String }
        ChatState {
            resource: String, title: String, status: u64, modified_at: String, turns: Vec<Turn>;
            origin: Origin
        }
        Origin { kind: Word }
        Turn {
            id: String, message: Message, response_parts: Vec<Part>, state: Word;
            started_at: String, duration: i64, usage: Usage
        }
        Message { text: String, origin: Origin; attachments: Vec<Attachment> }
        Resource { label: String, uri: String }
        Usage { ; input_tokens: i64, output_tokens: i64, model: String }
        Reasoning { id: String, content: String }
        Markdown { id: String, content: String }
        ToolCallPart { tool_call: ToolCall }
        Completed {
            tool_call_id: String, tool_name: String, display_name: String, confirmed: Word,
            invocation_message: Label, past_tense_message: Label, success: bool;
            tool_input: String, content: Vec<Content>
        }
        Terminal { resource: String, title: String }
        Text { text: String }
    }

    unions! {
        Action by "type" { "chat/delta" => Delta }
        Attachment by "type" { "resource" => Resource }
        Part by "kind" { "markdown" => Markdown, "reasoning" => Reasoning, "toolCall" => ToolCallPart }
        ToolCall by "status" { "completed" => Completed }
        Content by "type" { "terminal" => Terminal, "text" => Text }
    }

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    pub enum Label {
        Plain(String),
        Rich { markdown: String },
    }

    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Word {
        User,
        Complete,
        NotNeeded,
    }
}

extern "C" {
    /// The process's CPU time in microseconds, on POSIX systems.
    fn clock() -> c_long;
}

fn time<T>(operation: &str, count: usize, call: impl Fn() -> T) {
    for batch in 0..8 {
        let (wall, cpu) = (Instant::now(), unsafe { clock() });
        (0..count).for_each(|_| drop(black_box(call())));
        let cpu = (unsafe { clock() } - cpu) as f64 / 1e6;
        if batch > 0 {
            println!("{operation} {} {cpu}", wall.elapsed().as_secs_f64());
        }
    }
}

fn measure<T: Serialize + DeserializeOwned>(text: &str, count: usize) {
    let decode = || serde_json::from_str::<T>(black_box(text)).unwrap();
    let value = decode();
    let encode = || serde_json::to_string(black_box(&value)).unwrap();
    time("decode", count, decode);
    time("encode", count, encode);
    println!("{}", encode());
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [side, name, file, count] = &arguments[..] else { panic!("expected 4 arguments") };
    let run = match (side.as_str(), name.as_str()) {
        ("ahpgen", "ActionEnvelope") => measure::<ahp_types::ActionEnvelope>,
        ("ahpgen", "ChatState") => measure::<ahp_types::ChatState>,
        ("baseline", "ActionEnvelope") => measure::<baseline::ActionEnvelope>,
        ("baseline", "ChatState") => measure::<baseline::ChatState>,
        _ => panic!("{side} has no {name}"),
    };
    run(&std::fs::read_to_string(file).unwrap(), count.parse().unwrap());
}

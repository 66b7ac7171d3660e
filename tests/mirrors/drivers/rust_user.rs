//! What a program does with the types on its first day.

use std::collections::{HashMap, HashSet};

use ahp_types::*;
use serde::{Deserialize, Serialize};

const DELTA: &str = r#"{"channel":"ahp-chat:/1","action":{"type":"chat/delta","turnId":"t","partId":"p","content":"hi"},"serverSeq":7}"#;

fn decoded() -> ActionEnvelope {
    serde_json::from_str(DELTA).unwrap()
}

#[test]
fn decode_and_switch() {
    let describe = |action: &StateAction| match action {
        StateAction::ChatDeltaAction(delta) => delta.content.clone(),
        StateAction::Unknown(raw) => raw["n"].as_f64().unwrap().to_string(),
        _ => unreachable!(),
    };
    assert_eq!(describe(&decoded().action), "hi");
    let newer = serde_json::from_str(r#"{"type":"future/thing","n":1e21}"#).unwrap();
    assert_eq!(describe(&newer), "1000000000000000000000");
}

#[test]
fn build_by_hand() {
    let action = ChatDeltaAction::new("t", "p", "hi");
    let envelope = ActionEnvelope::new("ahp-chat:/1", action.into(), 7);
    assert_eq!(serde_json::to_string(&envelope).unwrap(), DELTA);
    assert_eq!(StringOrMarkdown::from("a"), StringOrMarkdown::String("a".into()));
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t")]
enum Mine {
    Temp { value: f64 },
    Seen { envelope: Box<ActionEnvelope> },
}

#[test]
fn embed_in_your_own_type() {
    let mut envelope = Box::new(decoded());
    envelope.extra.insert("cost".into(), 0.25.into());
    let mine = Mine::Seen { envelope };
    assert_eq!(serde_json::from_str::<Mine>(&serde_json::to_string(&mine).unwrap()).unwrap(), mine);
}

#[test]
#[cfg(not(feature = "exact-numbers"))]
fn your_own_numbers_are_left_alone() {
    let mine: Mine = serde_json::from_str(r#"{"t":"Temp","value":1.5}"#).unwrap();
    assert_eq!(mine, Mine::Temp { value: 1.5 });
    let cbor = serde_cbor::to_vec(&serde_json::json!({"n": 1})).unwrap();
    assert_eq!(cbor, b"\xa1\x61n\x01");
    let cbor = serde_cbor::to_vec(&decoded()).unwrap();
    assert_eq!(serde_cbor::from_slice::<ActionEnvelope>(&cbor).unwrap(), decoded());
}

#[test]
fn compare_and_copy() {
    let original = decoded();
    let mut copy = original.clone();
    copy.extra.insert("new".into(), true.into());
    assert_ne!(copy, original);
    copy.extra.clear();
    assert_eq!(copy, original);
    assert_ne!(ActionEnvelope { server_seq: 8, ..copy }, original);
}

#[test]
fn use_as_a_key() {
    #[derive(PartialEq, Eq, Hash)]
    struct Key(ActionType, SessionStatus, StateAction);
    let key = || Key(ActionType::ChatDelta, SessionStatus::IDLE, decoded().action);
    assert_eq!(HashMap::from([(key(), 1)]).get(&key()), Some(&1));

    let with = |keys| from_str::<ActionEnvelope>(&format!("{{{keys},{}", &DELTA[1..])).unwrap();
    let texts = [r#""a":[1],"b":0.5"#, r#""b":0.5,"a":[1]"#, r#""a":[2],"b":0.5"#];
    assert_eq!(HashSet::from(texts.map(with)).len(), 2);
}

#[test]
fn log() {
    assert_eq!(
        format!("{:?}", decoded().action),
        r#"ChatDeltaAction(ChatDeltaAction { turn_id: "t", part_id: "p", content: "hi" })"#
    );
    let shown = |bits| format!("{:?}", SessionStatus(bits));
    assert_eq!(shown(33), "SessionStatus(IDLE | IS_READ)");
    assert_eq!(shown(1 | 1 << 20), "SessionStatus(IDLE | 0x100000)");
    assert_eq!(shown(0), "SessionStatus(0x0)");
    assert!(!format!("{:?}", AuthenticateParams::new("r", "hunter2")).contains("hunter2"));
}

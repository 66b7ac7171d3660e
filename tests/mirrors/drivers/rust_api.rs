//! What the corpus cannot see: the API, the messages, and input that Python's `json` never writes.

use std::fmt::Debug;

use ahp_types::tables::{self, command_map, Method, Request};
use ahp_types::{AuthenticateParams, InitializeResult, StateAction};
use serde_json::json;
use unions::{from_str, from_value, json, DecodeError, Wire};

const EXACT: bool = cfg!(feature = "exact-numbers");

fn again<T: Wire>(text: &str) -> Result<String, DecodeError> {
    let written = |value: T| serde_json::to_string(&value).unwrap();
    let outcome = from_str(text).map(written);
    assert_eq!(serde_json::from_str(text).map(written).ok(), outcome.clone().ok());
    outcome
}

fn refusal<T: Wire + Debug>(text: &str) -> String {
    from_str::<T>(text).unwrap_err().to_string()
}

#[test]
fn errors_name_the_path_the_expectation_and_what_came() {
    let text = r#"{"cells": [[1], [null, "2"]]}"#;
    let message = "$.cells[1][1]: expected a number, got a string";
    assert_eq!(refusal::<unions::Grid>(text), message);
    assert_eq!(serde_json::from_str::<unions::Grid>(text).unwrap_err().to_string(), message);
    assert_eq!(
        refusal::<unions::Hand>(r#"{"side": "x"}"#),
        r#"$.side: expected "l" or "r", got "x""#
    );
    let error = from_value::<unions::Row>(&json!({"a b": {}})).unwrap_err();
    assert_eq!(error.path(), r#"$["a b"].id"#);
}

#[test]
fn numbers_are_exact() {
    let holding = |number: &str| format!(r#"{{"n":{number}}}"#);
    for number in ["7", "7.0", "18446744073709551615", "0.21291890726713458", "5e-324"] {
        assert_eq!(again::<unions::Empty>(&holding(number)), Ok(holding(number)));
    }
    for number in ["18446744073709551617", "-9223372036854775809", &"9".repeat(400)] {
        let text = holding(number);
        assert_eq!(again::<unions::Empty>(&text), Ok(text));
    }
}

#[test]
fn an_object_that_looks_like_a_marked_number_stays_an_object() {
    let text = r#"{"n":{"$serde_json::private::Number":"1"}}"#;
    assert_eq!(again::<unions::Empty>(text).unwrap(), text);
    let streamed: unions::Empty = serde_json::from_reader(text.as_bytes()).unwrap();
    assert!(streamed.extra["n"].is_object());
    let parsed = serde_json::to_value(&streamed).unwrap();
    assert_eq!(serde_json::from_value::<unions::Empty>(parsed).unwrap(), streamed);
}

#[test]
fn nested_best_fits_end_and_deeper_nesting_is_an_error() {
    let tree = |depth, leaf| r#"{"next":"#.repeat(depth) + leaf + &"}".repeat(depth);
    let deepest = tree(126, r#"{"n":0.5}"#);
    assert_eq!(again::<unions::Tree>(&deepest).unwrap(), deepest);
    assert!(refusal::<unions::Tree>(&tree(126, "1")).ends_with("got a number"));
    assert!(refusal::<unions::Tree>(&tree(100_000, "{}")).contains("127 levels"));

    let deep = (0..200).fold(json!([]), |inner, _| serde_json::Value::Array(vec![inner]));
    assert!(from_value::<unions::Forest>(&deep).unwrap_err().message().contains("127 levels"));
    assert!(serde_json::from_value::<unions::Forest>(deep).is_err());
    for (depth, fits) in [(126, true), (127, false)] {
        for leaf in [json!({"n": 0.5}), json!([0.5])] {
            let value = (0..depth).fold(leaf, |inner, _| json!({ "next": inner }));
            assert_eq!(from_value::<unions::Empty>(&value).is_ok(), fits);
            assert_eq!(serde_json::from_value::<unions::Empty>(value).is_ok(), fits);
        }
    }
}

#[test]
fn a_field_that_is_set_wins_over_a_null_or_an_extra_key() {
    let mut sub: unions::Sub = from_str(r#"{"id":"a","note":null}"#).unwrap();
    assert_eq!(sub.note, None);
    sub.note = Some("n".into());
    sub.extra.insert("id".into(), json!("other").into());
    assert_eq!(serde_json::to_string(&sub).unwrap(), r#"{"id":"a","note":"n"}"#);
}

#[test]
fn escaped_keys_are_read_and_the_last_of_a_repeated_key_counts() {
    let text = r#"{"id":1,"note":null,"x":1,"\u0069d":"a","note":"n","x":2}"#;
    assert_eq!(again::<unions::Sub>(text).unwrap(), r#"{"id":"a","note":"n","x":2}"#);
    assert!(again::<unions::Sub>(r#"{"id":"a","id":1}"#).is_err());
    for (first, last) in [("text", "new"), ("new", "text"), ("text", "real")] {
        let text = format!(r#"{{"kind":"{first}","kind":"{last}"}}"#);
        assert_eq!(again::<unions::Question>(&text).unwrap(), format!(r#"{{"kind":"{last}"}}"#));
    }
}

#[test]
fn room_for_unknown_keys_costs_one_word() {
    assert_eq!(std::mem::size_of::<unions::Empty>(), std::mem::size_of::<usize>());
}

#[test]
fn secrets_are_masked() {
    let params = AuthenticateParams::new("https://example.com", "hunter2");
    let shown = format!("{params:?}");
    assert!(shown.contains(r#"token: "***""#) && !shown.contains("hunter2"), "{shown}");
    assert!(serde_json::to_string(&params).unwrap().contains("hunter2"));
}

#[test]
fn secrets_are_masked_by_their_names() {
    let text = r#"{"resource":"r","token":"hunter2","channel":"ahp-root://","GITHUB_TOKEN":"hunter2","_meta":{"env":[{"DB_PASSWORD":"hunter2","X-Api-Key":"hunter2","privateKey":"hunter2","maxTokens":"shown","TOKEN_TTL":"shown too"}]}}"#;
    let known: AuthenticateParams = serde_json::from_str(text).unwrap();
    let unknown: StateAction = serde_json::from_str(&text.replace("resource", "type")).unwrap();
    for shown in [format!("{known:?}"), format!("{unknown:#?}")] {
        assert!(!shown.contains("hunter2"), "{shown}");
        assert!(shown.contains(r#""shown""#) && shown.contains("shown too"), "{shown}");
    }
}

#[test]
fn enums_and_bitsets_convert() {
    use unions::{Bits, Kind, Level, Side};
    assert_eq!("text".parse(), Ok(Kind::Text));
    assert_eq!("new".parse(), Ok(Kind::Unrecognized("new".into())));
    assert!("new".parse::<Side>().is_err());
    assert_eq!((Side::Left.to_string().as_str(), Level::High.value()), ("l", 1));
    assert_eq!(Level::try_from(5), Ok(Level::Unrecognized(5)));
    assert!((Bits::A | Bits::TOP).contains(Bits::TOP));
    assert_eq!((Bits::A | Bits::TOP) - Bits::TOP, Bits::A);
}

#[test]
fn a_union_tells_its_tag() {
    for tag in ["text", "real", "new"] {
        let question: unions::Question = from_value(&json!({ "kind": tag })).unwrap();
        assert_eq!(question.tag(), Some(tag));
    }
}

#[test]
fn constants_and_tables_hold_the_protocols_facts() {
    assert_eq!(awkward::RATIOS, [0.5, 1e21]);
    assert_eq!(*awkward::LIMITS, json!({"depth": 4, "names": [], "nested": {"on": true}}));
    assert_eq!(command_map::Initialize::NAME, "initialize");
    assert!(command_map::NAMES.contains(&"initialize"));
    let _: Option<InitializeResult> = None::<<command_map::Initialize as Request>::Result>;
    assert!(tables::ERROR_CODES.contains(&(-32700, "ParseError")));
    assert!(tables::CLIENT_DISPATCHABLE.contains(&"chat/turnStarted"));
    assert!(!tables::CLIENT_DISPATCHABLE.contains(&"chat/delta"));
    assert!(tables::INTRODUCED_IN.iter().any(|(tag, _)| *tag == "chat/delta"));
}

#[test]
fn a_target_that_would_alter_a_number_is_refused() {
    let text = r#"{"n":[1735689600.123456789,1000000000000000000001]}"#;
    let model: unions::Empty = serde_json::from_str(text).unwrap();
    assert_eq!(model.extra["n"].to_string(), text[5..text.len() - 1]);
    assert_eq!(model.extra["n"][0].as_f64(), Some(1735689600.1234567));
    assert_eq!(json::to_value(&model).unwrap().to_string(), text);
    assert!(serde_cbor::to_vec(&model).unwrap_err().to_string().contains("only JSON"));
    let tree = serde_json::to_value(&model).map(|tree| tree.to_string());
    assert_eq!(tree.ok().as_deref(), EXACT.then_some(text));
    let near: json::Number = "0.10000000000000001".parse().unwrap();
    assert_eq!(serde_json::to_value(near).unwrap().as_f64(), Some(0.1));
    assert_eq!((from_str("-0"), from_str("-0")), (Ok(0_i64), Ok(0_u64)));
}

#[test]
fn one_of_serde_s_buffers_passes_on_what_it_holds() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Flat {
        #[serde(flatten)]
        model: unions::Empty,
    }
    let through = |text: &str| serde_json::from_str::<Flat>(text).unwrap().model;
    let marked = r#"{"$serde_json::private::RawValue":"1"}"#;
    assert_eq!(through(marked), from_str(marked).unwrap());
    assert_eq!(through(r#"{"n":1.2345678901234567e25}"#).extra["n"].as_f64(), "1.2345678901234567e25".parse().ok());
    let long = r#"{"n":1000000000000000000001}"#;
    assert_eq!(through(long) == from_str(long).unwrap(), EXACT);
}

#[test]
fn raw_json_converts_and_is_read_by_type() {
    let raw = json::Value::from(json!({"a": [1, -2, 0.5, "x", true, null], "token": "hunter2"}));
    assert_eq!((raw["a"][0].as_u64(), raw["a"][1].as_i64()), (Some(1), Some(-2)));
    assert_eq!((raw["a"][2].as_f64(), raw["a"][4].as_bool()), (Some(0.5), Some(true)));
    assert!(raw["a"][3] == "x" && raw["a"][5].is_null() && raw["b"][9].is_null());
    assert_eq!(raw, serde_json::to_value(&raw).unwrap());
    assert_eq!(raw.to_string().parse(), Ok(raw.clone()));
    assert!(!format!("{raw:?}").contains("hunter2"));
    assert!("1e".parse::<json::Number>().is_err());
}

#[test]
fn a_discriminator_s_tag_is_filled_in() {
    use pets::{Bird, Cat, Dog, Fish, Hare, Newt, Pet};
    let made: [(Pet, &str); 6] = [
        (Cat::new("n").into(), "cat"),
        (Dog::new("puppy", "n").into(), "puppy"),
        (Fish::new("n").into(), "fish"),
        (Bird::new("n").into(), "Bird"),
        (Newt::new("n").into(), "newt"),
        (Hare::new("n").into(), "hare"),
    ];
    for (pet, tag) in made {
        assert_eq!(serde_json::to_value(&pet).unwrap(), json!({"pet_type": tag, "name": "n"}));
    }
    assert_eq!(pets::from_str::<Fish>(r#"{"name":"n"}"#).unwrap().pet_type, None);
}

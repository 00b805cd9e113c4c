//! What no language's own tests can provoke. Their scripts `check` test the rest.

use muro_bindings::{Status, UNITS, Writer, call};

#[test]
fn a_panic_becomes_a_failure() {
    let failure = call(&[|number, _, _| panic!("number {number} is broken")], 7, &[], &mut Writer::new()).unwrap_err();
    assert_eq!((failure.status, failure.code.as_str()), (Status::Internal, "INTERNAL"));
    assert!(failure.message.contains("number 7 is broken"), "{}", failure.message);
}

#[test]
fn a_request_that_is_cut_short_is_refused_without_a_panic() {
    let outcomes = (0..3000).map(|function| call(&UNITS, function, &[], &mut Writer::new()));
    let failures: Vec<_> =
        outcomes.filter_map(Result::err).filter(|own| !own.message.contains("no function")).collect();
    assert!(failures.len() > 300);
    assert!(failures.iter().all(|failure| failure.status != Status::Internal), "{failures:?}");
}

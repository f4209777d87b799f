//! What cannot run on the device is a compile error that points at it.

#[test]
#[ignore = "builds crates"]
fn errors_point_at_the_construct() {
    trybuild::TestCases::new().compile_fail("tests/compile_errors/*.rs");
}

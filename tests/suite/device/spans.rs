//! What a `tracing` subscriber sees.

use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};

use sparsecl::prelude::*;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::{assert_passes, is_child, rerun};
use crate::support::fresh_context;

/// Each span as a line, indented by the spans that were open around it.
#[derive(Default)]
struct Recorder {
    lines: Mutex<Vec<String>>,
    indent: Mutex<String>,
}

fn append_to(line: &mut String) -> impl FnMut(&Field, &dyn Debug) {
    |field, value| write!(line, " {field}={value:?}").unwrap()
}

impl Subscriber for Recorder {
    fn enabled(&self, span: &Metadata) -> bool {
        span.target().starts_with("sparsecl")
    }

    fn new_span(&self, span: &Attributes) -> Id {
        let mut line = self.indent.lock().unwrap().clone() + span.metadata().name();
        span.record(&mut append_to(&mut line));
        let mut lines = self.lines.lock().unwrap();
        lines.push(line);
        Id::from_u64(lines.len() as u64)
    }

    fn record(&self, span: &Id, values: &Record) {
        let mut lines = self.lines.lock().unwrap();
        values.record(&mut append_to(&mut lines[span.into_u64() as usize - 1]));
    }

    fn enter(&self, _: &Id) {
        self.indent.lock().unwrap().push(' ');
    }

    fn exit(&self, _: &Id) {
        self.indent.lock().unwrap().pop();
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event) {}
}

#[test]
fn operations_enclose_their_builds_launches_and_copies() {
    // Which spans are wanted is cached for the whole process, so other tests would race with it.
    if !is_child() {
        return assert_passes(rerun().spawn());
    }
    let (ctx, recorder) = (fresh_context(), Arc::new(Recorder::default()));
    tracing::subscriber::set_global_default(recorder.clone()).unwrap();
    let take = || std::mem::take(&mut *recorder.lines.lock().unwrap());

    let x = ClVector::from_dense(&ctx, &[1, 2, 3]).unwrap();
    let y = x.map(&op!(|v| Some(v? + 1))).unwrap();
    ctx.finish().unwrap();
    y.to_options().unwrap();
    let expected = [
        r#"operation name="from_dense" shapes=[(3, 1)] entries=[3]"#,
        " upload bytes=12",
        r#"operation name="map" shapes=[(3, 1)] entries=[3]"#,
        " build cached=false",
        r#" launch kernel="map_cells" program=0 groups=1"#,
        "wait",
        r#"operation name="to_options" shapes=[(3, 1)] entries=[3]"#,
        " download bytes=12",
    ];
    assert_eq!(take(), expected);

    let a = ClMatrix::from_csr(&ctx, (2, 3), &[0, 1, 2], &[2, 0], &[5, 7]).unwrap();
    _ = a.spmv(&x, &Semiring::plus_times()).unwrap();
    _ = a.rows().sum().unwrap();
    let mut outermost = take();
    outermost.retain(|line| !line.starts_with(' '));
    let expected = [
        r#"operation name="from_csr" shapes=[(2, 3)] entries=[2]"#,
        r#"operation name="spmv" shapes=[(2, 3), (3, 1)] entries=[2, 3]"#,
        r#"operation name="aggregate" shapes=[(2, 3)] entries=[2]"#,
    ];
    assert_eq!(outermost, expected);
}

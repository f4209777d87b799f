//! Structs that derive `Element`: in closures, and in containers.

use super::{assert_agree, pairs};
use crate::model::strategy::{self, small_integer};
use crate::model::*;
use crate::support::contexts;
use sparsecl::prelude::*;
use sparsecl::{Float, Number};

/// Rust would reorder these fields, and their names mean something else in OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Label {
    kernel: u8,
    r#type: f64,
    größe: i16,
    global: bool,
}

/// Not the zeros that the device would start from.
impl Default for Label {
    fn default() -> Self {
        Self { kernel: 7, r#type: -1.5, größe: 3, global: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C, packed)]
struct P(u8, u32);

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Span<T>(T, T);

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Nest<T: Float, U = P>
where
    U: Copy,
{
    span: Span<T>,
    inner: (bool, U),
}

/// A pattern of this name is not the variant.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Right(i16);

const ORIGIN: P = P(0, 0);

impl P {
    #[allow(non_upper_case_globals)]
    const None: Self = Self(1, 1 << 20);

    fn swapped() -> Op<(Self,), Self> {
        op!(|Self(low, high)| Self(high as u8, low.into()))
    }
}

fn width<T: Number>() -> Op<(Span<T>,), T> {
    op!(|Span(start, end)| end - start)
}

fn labels() -> Vec<Label> {
    let values = pairs(&[0, 7, 200], &[-1.5, 0.0, f64::NAN]).into_iter();
    let label = |(kernel, r#type)| Label {
        kernel,
        r#type,
        größe: 3 - i16::from(kernel % 7),
        global: kernel > 0,
    };
    values.map(label).collect()
}

#[test]
fn literals_fields_and_patterns_mean_what_they_do_in_rust() {
    let (captured, größe) = (Label { kernel: 200, ..Label::default() }, -9);
    let build = op!(|label: Label| {
        let kernel = label.kernel + captured.kernel;
        let reordered = Label { global: !label.global, größe, r#type: 2.0, kernel };
        let inherited = Label { kernel: 1, ..if label.global { label } else { captured } };
        (reordered, inherited, Label { größe: 4, ..Default::default() })
    });
    let assign = op!(|mut label: Label| {
        let before = label;
        for step in 0..label.kernel % 4 {
            label.größe -= i16::from(step);
            (label.global, label.r#type) = (!label.global, before.r#type + 1.0);
        }
        (before, label)
    });
    let classify = op!(|label: Label| match Some(label).filter(|label| label.größe != 0) {
        Some(Label { global: false, größe: size, .. }) => size,
        Some(Label { kernel: 1..=9, größe, .. } | Label { r#type: 0.0, größe, .. }) => -größe,
        Some(whole @ Label { .. }) if whole.r#type < 0.0 => whole.kernel.into(),
        _ => 99,
    });
    let compare = op!(|label: Label| {
        let fallback = label.global.then_some(label).unwrap_or_default();
        (label == captured, Some(label) != Some(fallback), (1, fallback) == (1, Label::default()))
    });
    let all = op!(|label| (build(label), assign(label), classify(label), compare(label)));
    assert_agree(&labels(), &all);
}

#[test]
fn tuple_structs_and_generic_ones_nest() {
    let (width, swapped) = (width(), P::swapped());
    let function = op!(|(mut nest, right): (Nest<f32>, Right)| {
        let Nest { span: Span(start, ..), inner: (flag, packed) } = nest;
        let Right(small) = right;
        nest.span.1 *= 2.0;
        nest.inner.1.0 += 1;
        let kind = match packed {
            ORIGIN => 0,
            P::None => 1,
            P(.., 300) if flag => packed.1,
            P { 0: low, .. } => low.into(),
        };
        let other = Nest { span: Span(f64::from(start), 0.5), inner: (flag, Span(small, -1)) };
        (nest, other, width(nest.span), swapped(packed), kind)
    });
    let inputs = pairs(&[false, true], &[ORIGIN, P::None, P(255, 300)]).into_iter();
    let inputs = inputs.map(|inner| (Nest { span: Span(1.0, 2.5), inner }, Right(-4)));
    assert_agree(&inputs.collect::<Vec<_>>(), &function);
}

#[test]
fn names_stay_out_of_the_source() {
    let source = op!(|label: Label| Span(label, Label { kernel: 1, ..label })).to_opencl();
    for name in ["Label", "Span", "kernel", "größe", "global", " type"] {
        assert!(!source.contains(name), "{name} in {source}");
    }
}

#[test]
fn snapshots_name_the_fields() {
    let [ctx, _] = contexts();
    let nest = Nest { span: Span(0.5, 2.0), inner: (true, Label::default()) };
    assert_eq!(
        ClVector::from_pairs(&ctx, 4, [(2, nest)]).unwrap().snapshot().unwrap(),
        "vector 4, 1 entry\n[2] { span: (0.5, 2.0), \
         inner: (true, { kernel: 7, type: -1.5, größe: 3, global: true }) }\n"
    );
}

#[test]
fn matrices_of_structs_convert_and_multiply() {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    struct Paths {
        count: u8,
        length: i32,
    }
    let a: Matrix<_> =
        strategy::skewed_square(40, 300, |bits| Paths { count: 1, length: small_integer(bits) });
    let join =
        op!(|p: Paths, q: Paths| Paths { count: p.count * q.count, length: p.length + q.length });
    let shortest = op!(|p: Paths, q: Paths| match p.length == q.length {
        true => Paths { count: p.count + q.count, ..p },
        false =>
            if p.length < q.length {
                p
            } else {
                q
            },
    });
    let (algebra, x) = (Algebra::plain(join, shortest), a.column(20));
    let [cpu, gpu] = contexts();
    for ctx in [&cpu, &gpu] {
        let product = a.upload(ctx, Layout::BY_ROWS).spmv(&x.dense(ctx), &algebra.semiring);
        a.spmv(&x, &algebra).assert_is(product, "spmv");
    }
    let rows = a.upload(&cpu, Layout::BY_ROWS);
    a.spgemm(&a, &algebra).assert_is(rows.spgemm(&rows, &algebra.semiring), "spgemm");
    for format in [Format::Csc, Format::Dense] {
        a.assert_is(rows.to_format(format), format);
    }
}

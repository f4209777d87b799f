//! Views and closures of absurd depth or size.

use sparsecl::{ClMatrix, ClVector, Context, Error, Op, Result, op};

use super::{FOUR_GIB, under_cap};
use crate::support::{assert_error, fresh_context};

type Step = Op<(u32,), u32>;

fn at_one(ctx: &Context, step: &Step) -> Result<u32> {
    let x = ClVector::from_dense(ctx, &[1])?;
    Ok(x.map(&op!(|value| Some(step(value?))))?.to_pairs()?[0].1)
}

#[track_caller]
fn assert_excessive(ctx: &Context, step: &Step) {
    assert_error!(
        at_one(ctx, step),
        Error::InvalidArgument { .. },
        "invalid closure: with the ops that it calls written out, it is more than 2048 levels deep, \
         or has more than 250000 parts or 16384 steps; use a `for` loop, or several operations"
    );
    assert!(step.to_opencl().starts_with("#error") && format!("{step:?}").starts_with("op!("));
}

#[test]
fn an_op_may_call_ops_hundreds_deep_but_not_thousands() {
    under_cap(FOUR_GIB, || {
        let ctx = fresh_context();
        let deeper = |inner: Step, _| op!(|x| inner(x) + 1);
        let deep = (0..300).fold(op!(|x| x), deeper);
        assert_eq!((at_one(&ctx, &deep).unwrap(), deep(1)), (301, 301));
        let deep = (300..5000).fold(deep, deeper);
        assert_excessive(&ctx, &deep);
        assert_eq!(deep(1), 5001);
        assert_excessive(&ctx, &(5000..100_000).fold(deep, deeper));
    });
}

#[test]
fn an_op_that_doubles_itself_is_refused() {
    under_cap(FOUR_GIB, || {
        let (ctx, factor) = (fresh_context(), 3);
        let calls_twice: fn(Step) -> Step = |half| op!(|x| half(half(x)));
        let holds_twice: fn(Step) -> Step = |first| {
            let second = first.clone();
            op!(|x| if true { first(x) } else { second(x) })
        };
        for double in [calls_twice, holds_twice] {
            let huge = (0..60).fold(op!(|x| x * factor), |half, _| double(half));
            assert_excessive(&ctx, &huge);
            let vast = ClVector::from_pairs(&ctx, 4_000_000_000, [(7, 1)]).unwrap();
            let step = op!(|value| Some(huge(value?)));
            assert_error!(vast.map(&step), Error::InvalidArgument { .. });
            assert_error!(vast.view().map(&step).eval(), Error::InvalidArgument { .. });
        }
    });
}

/// Each length is compiled in another way.
#[test]
fn a_long_closure_runs_up_to_the_limit_on_its_steps() {
    under_cap(FOUR_GIB, || {
        let ctx = fresh_context();
        let chain = |doublings| {
            let link: Step = op!(|x| x * x + 3);
            (0..doublings).fold(link, |half, _| op!(|x| half(half(x))))
        };
        for step in [6, 8, 12].map(chain) {
            assert_eq!(at_one(&ctx, &step).unwrap(), step(1));
        }
        let longest = chain(13);
        assert!(!longest.to_opencl().starts_with("#error"));
        assert_excessive(&ctx, &op!(|x| longest(x) + 1));
    });
}

#[test]
fn views_may_be_nested_or_doubled_at_will() {
    under_cap(FOUR_GIB, || {
        let ctx = fresh_context();
        let a = ClMatrix::from_triplets(&ctx, (9, 9), [(0, 1, 1_u64)]).unwrap();
        let (next, sum) = (op!(|v| Some(v? + 1)), op!(|l, r| Some(l? + r?)));
        let nested = |depth| (0..depth).fold(a.view(), |view, _| view.map(&next));
        let doubled = (0..60).fold(a.view(), |view, _| view.map2(&view, &sum));
        for (view, value) in [(nested(500), 501), (doubled, 1 << 60)] {
            assert_eq!(view.eval().unwrap().to_triplets().unwrap(), [(0, 1, value)]);
        }
        let turned = (0..100_000).fold(a.view(), |view, _| view.t().rows(1..).cols([0; 9]));
        assert!(turned.eval().is_err());
        let absurd = nested(100_000);
        assert!(format!("{absurd:?}").contains("more than 500 operations deep"));
        assert_error!(absurd.eval(), Error::InvalidArgument { .. });
    });
}

#[test]
fn a_view_of_thousands_of_steps_is_within_the_limits_of_closures() {
    under_cap(FOUR_GIB, || {
        let x = ClVector::from_options(&fresh_context(), &[Some(1_u32), None]).unwrap();
        let (next, sum) = (op!(|v| Some(v? * v? + 3)), op!(|l, r| Some(l? + r?)));
        let chain = |start: u32| {
            let first = x.view().map(&op!(|v| Some(v? + start)));
            (0..490).fold(first, |view, _| view.map(&next))
        };
        let all = (1..8).fold(chain(0), |all, start| all.map2(chain(start), &sum));
        let on_host = (1..9).map(|start| (0..490).try_fold(start, |v, _| next(Some(v))));
        let expected = [on_host.reduce(&*sum).unwrap(), None];
        assert_eq!(all.eval().unwrap().to_options().unwrap(), expected);
    });
}

#[test]
fn pmax_takes_thousands_of_operands() {
    under_cap(FOUR_GIB, || {
        let ctx = fresh_context();
        let operand = |k: i32| match k % 2 {
            0 => ClVector::from_dense(&ctx, &[k, -k]).unwrap(),
            _ => ClVector::from_pairs(&ctx, 2, [(1, k)]).unwrap(),
        };
        let operands: Vec<_> = (0..4000).map(operand).collect();
        let all = (operands.iter()).fold(operands[0].pmax(), |all, next| all.with(next));
        let greatest = all.scalars(0..3000).eval().unwrap();
        assert_eq!(greatest.to_pairs().unwrap(), [(0, 3998), (1, 3999)]);
    });
}

#[test]
fn tuples_nest_deeply_and_a_range_is_never_unrolled() {
    macro_rules! nest {
        ($inner:expr;) => { $inner };
        ($inner:expr; $_:tt $($rest:tt)*) => { nest!((((($inner,),),),); $($rest)*) };
    }
    under_cap(FOUR_GIB, || {
        let ctx = fresh_context();
        let wrapped = nest!(7_u64; 4 8 12 16 20 24 28 32 36 40);
        let search = op!(|value: Option<u64>| {
            for root in 0..=u64::MAX {
                if root * root >= value? {
                    return Some((root, wrapped));
                }
            }
            None
        });
        let roots = ClVector::from_dense(&ctx, &[1_000_000]).unwrap().map(&search);
        assert_eq!(roots.unwrap().to_pairs().unwrap(), [(0, (1000, wrapped))]);
    });
}

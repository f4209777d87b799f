//! A regular path query: where do the paths lead whose labels spell `knows+ likes`?
//!
//! The Kronecker product of an automaton and a labelled graph has a vertex for each pair of a state
//! and a vertex, and an edge wherever both can step on one label. A search in it answers the query.

use sparsecl::algorithm::bfs;
use sparsecl::prelude::*;

// A label is a bit, so that one edge or transition can have several.
const KNOWS: u8 = 1;
const LIKES: u8 = 2;

const NAMES: [&str; 7] = ["ann", "bob", "cy", "dee", "jazz", "opera", "polka"];

fn main() -> sparsecl::Result<()> {
    let ctx = Context::new()?;
    let [ann, bob, cy, dee, jazz, opera, polka] = std::array::from_fn(|index| index);
    let facts = [
        (ann, bob, KNOWS),
        (bob, cy, KNOWS | LIKES),
        (dee, ann, KNOWS),
        (ann, polka, LIKES),
        (cy, jazz, LIKES),
        (dee, opera, LIKES),
    ];
    let vertices = NAMES.len();
    let graph = ClMatrix::from_triplets(&ctx, (vertices, vertices), facts)?;

    let (start, accepting) = (0, 2);
    let transitions = [(start, 1, KNOWS), (1, 1, KNOWS), (1, accepting, LIKES)];
    let automaton = ClMatrix::from_triplets(&ctx, (3, 3), transitions)?;

    // The pair (state, vertex) has the index state · vertices + vertex.
    let steps = automaton.kronecker(&graph, &op!(|p, q| (p? & q? != 0).then_some(true)))?;
    let lengths = bfs(&steps, start * vertices + ann)?.to_pairs()?;

    let mut answers = Vec::new();
    for (pair, length) in lengths {
        if pair / vertices == accepting {
            let name = NAMES[pair % vertices];
            println!("ann knows+ likes {name}, by {length} edges");
            answers.push((name, length));
        }
    }
    assert_eq!(answers, [("cy", 2), ("jazz", 3)]);
    Ok(())
}

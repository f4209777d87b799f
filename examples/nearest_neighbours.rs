//! Finds each document's most similar other, by the cosine of their TF-IDF rows. The product keeps
//! only the best of each row, so the similarities of all pairs are never stored.

use std::collections::HashMap;

use sparsecl::prelude::*;

const DOCUMENTS: [&str; 6] = [
    "the cat chased the mouse",
    "the yeast makes the bread rise",
    "the sparse matrix has few entries",
    "the mouse hid from the cat",
    "the bread needs flour and yeast",
    "the product of a sparse matrix",
];

fn main() -> sparsecl::Result<()> {
    let (mut terms, mut occurrences) = (HashMap::new(), Vec::new());
    for (document, text) in DOCUMENTS.iter().enumerate() {
        for word in text.split(' ') {
            let next = terms.len();
            occurrences.push((document, *terms.entry(word).or_insert(next), 1.0_f32));
        }
    }
    let (ctx, shape) = (Context::new()?, (DOCUMENTS.len(), terms.len()));
    let counts = ClMatrix::from_triplets_with(&ctx, shape, occurrences, &op!(|p, q| p + q))?;

    let (documents, having) = (shape.0 as f32, counts.columns().count()?.lookup());
    let weights =
        counts.map_indexed(&op!(|_, term, n| Some(n * (documents / having(term)? as f32).ln())))?;
    let squares = weights.map(&op!(|w| Some(w? * w?)))?.rows().sum()?.lookup();

    let cosine = op!(|i, j, dot: f32| (i != j).then_some(dot / (squares(i)? * squares(j)?).sqrt()));
    let nearest = weights
        .times(&weights.t(), &Semiring::plus_times())
        .map_indexed(&cosine)
        .top_k(1)
        .eval()?;

    for (document, other, cosine) in nearest.to_triplets()? {
        println!("{cosine:.2}  {:34} {}", DOCUMENTS[document], DOCUMENTS[other]);
    }
    assert_eq!(nearest.rows().argmax()?.to_vec()?, [3, 4, 5, 0, 1, 2]);
    Ok(())
}

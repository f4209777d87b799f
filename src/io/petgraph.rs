//! To and from the graphs of `petgraph`. An edge from node i to node j is the entry (i, j).

use std::any::type_name;

use petgraph::EdgeType;
use petgraph::graph::{Graph, IndexType, NodeIndex};
use petgraph::visit::{EdgeRef, IntoEdges, IntoNodeIdentifiers, NodeIndexable};

use crate::{ClMatrix, Context, Element, Error, Op, Result};

/// Each node's edges out, which in an undirected graph are all that touch it.
fn entries<G, T>(graph: G, mut weight: impl FnMut(&G::EdgeWeight) -> T) -> Vec<(usize, usize, T)>
where
    G: IntoEdges + IntoNodeIdentifiers + NodeIndexable,
{
    let edges = graph.node_identifiers().flat_map(|node| graph.edges(node));
    let entry = |edge: G::EdgeRef| {
        let [from, to] = [edge.source(), edge.target()].map(|node| graph.to_index(node));
        (from, to, weight(edge.weight()))
    };
    edges.map(entry).collect()
}

impl<T: Element> ClMatrix<T> {
    /// Uploads the adjacency matrix of any `petgraph` graph, as COO, with the value that `weight`
    /// gives each edge. Needs the feature `petgraph`.
    ///
    /// Nodes keep their indices, so one that a `StableGraph` has lost is an empty row and column.
    /// An undirected edge is an entry in each direction. Parallel edges are an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let graph = petgraph::graph::UnGraph::<(), f32>::from_edges([(0, 2, 1.5)]);
    /// let a = ClMatrix::from_petgraph(&ctx, &graph, |weight| *weight)?;
    /// assert_eq!(a.to_triplets()?, [(0, 2, 1.5), (2, 0, 1.5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_petgraph<G>(
        ctx: &Context,
        graph: G,
        weight: impl FnMut(&G::EdgeWeight) -> T,
    ) -> Result<Self>
    where
        G: IntoEdges + IntoNodeIdentifiers + NodeIndexable,
    {
        let nodes = graph.node_bound();
        Self::from_triplets(ctx, (nodes, nodes), entries(graph, weight))
    }

    /// The same as [`from_petgraph`](Self::from_petgraph), but parallel edges are combined, by a
    /// closure that meets them in the graph's order.
    pub fn from_petgraph_with<G>(
        ctx: &Context,
        graph: G,
        weight: impl FnMut(&G::EdgeWeight) -> T,
        combine: &Op<(T, T), T>,
    ) -> Result<Self>
    where
        G: IntoEdges + IntoNodeIdentifiers + NodeIndexable,
    {
        let nodes = graph.node_bound();
        Self::from_triplets_with(ctx, (nodes, nodes), entries(graph, weight), combine)
    }

    /// Reads a square matrix back as a graph with a node for each row. For an undirected graph it
    /// must be symmetric, and each pair of entries is one edge. Needs the feature `petgraph`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 2, 7)])?;
    /// let graph: petgraph::graph::DiGraph<(), i32> = a.to_petgraph()?;
    /// assert_eq!((graph.node_count(), graph.edge_count()), (3, 1));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_petgraph<Ty: EdgeType, Ix: IndexType>(&self) -> Result<Graph<(), T, Ty, Ix>> {
        let (operation, shape) = ("to_petgraph", self.shape());
        if shape.0 != shape.1 {
            return Err(Error::NotSquare { operation, shape });
        }
        let mut edges = self.to_triplets()?;
        if !Ty::is_directed() {
            ensure_symmetric(&edges)?;
            edges.retain(|edge| edge.0 <= edge.1);
        }
        let (nodes, count) = (shape.0, edges.len());
        if nodes.max(count) > <Ix as IndexType>::max().index() {
            let index = type_name::<Ix>();
            let reason = format!("{index} cannot number {nodes} nodes and {count} edges");
            return Err(Error::invalid("index type", reason));
        }
        let mut graph = Graph::with_capacity(nodes, count);
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        for (from, to, weight) in edges {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), weight);
        }
        Ok(graph)
    }
}

fn ensure_symmetric<T: Element>(sorted: &[(usize, usize, T)]) -> Result<()> {
    // A NaN differs even from itself, but prints alike.
    let is_same = |a: T, b: T| a == b || format!("{a:?}") == format!("{b:?}");
    let is_mirrored = |&(row, column, value): &(usize, usize, T)| {
        let mirror = sorted.binary_search_by_key(&(column, row), |entry| (entry.0, entry.1));
        mirror.is_ok_and(|at| is_same(sorted[at].2, value))
    };
    let Some((i, j, _)) = sorted.iter().find(|entry| !is_mirrored(entry)) else {
        return Ok(());
    };
    let reason = format!("the entry ({i}, {j}) has no equal one at ({j}, {i})");
    Err(Error::invalid("undirected graph", reason))
}

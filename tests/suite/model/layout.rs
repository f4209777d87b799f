//! Every way in which the device can store one matrix or vector.

use sparsecl::selftest::inputs::Model;
use sparsecl::{ClMatrix, ClVector, Context, Element, Format};

use super::{Matrix, Vector};

/// The most that tests ask of storage whose size follows a dimension.
const AFFORDABLE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Coo,
    Csr,
    Csc,
    Dense,
    SparseVector,
    DenseVector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Plain(Storage),
    /// The `t()` of the transposed model, which has the other major order.
    Transposed(Storage),
}

impl Storage {
    const ALL: [Self; 6] =
        [Self::Coo, Self::Csr, Self::Csc, Self::Dense, Self::SparseVector, Self::DenseVector];

    /// Whether this can hold the shape, in a reasonable amount of memory.
    pub fn suits(self, (rows, columns): (usize, usize)) -> bool {
        match self {
            Self::Coo => true,
            Self::Csr => rows <= AFFORDABLE,
            Self::Csc => columns <= AFFORDABLE,
            Self::Dense => rows * columns <= AFFORDABLE,
            Self::SparseVector => columns == 1,
            Self::DenseVector => columns == 1 && rows <= AFFORDABLE,
        }
    }
}

impl Layout {
    /// A·x pulls from this, unless pushing is so much cheaper that it pays for transposing.
    pub const BY_ROWS: Self = Self::Plain(Storage::Csr);
    /// A·x pushes from this, on the same terms.
    pub const BY_COLUMNS: Self = Self::Plain(Storage::Csc);
    pub const BOTH_WAYS: [Self; 2] = [Self::BY_ROWS, Self::BY_COLUMNS];

    pub fn is_sparse(self) -> bool {
        let (Self::Plain(storage) | Self::Transposed(storage)) = self;
        !matches!(storage, Storage::Dense | Storage::DenseVector)
    }
}

pub trait MatrixLayouts<T: Element> {
    /// The layouts that suit its shape.
    fn layouts(&self) -> Vec<Layout>;

    /// Lays the arrays out on the host, so that it depends on no conversion under test.
    fn upload(&self, ctx: &Context, layout: Layout) -> ClMatrix<T>;

    fn every_layout(&self, ctx: &Context) -> Vec<(Layout, ClMatrix<T>)> {
        let upload = |layout| (layout, self.upload(ctx, layout));
        self.layouts().into_iter().map(upload).collect()
    }
}

impl<T: Element> MatrixLayouts<T> for Matrix<T> {
    fn layouts(&self) -> Vec<Layout> {
        let (rows, columns) = self.shape;
        let suiting = |shape| Storage::ALL.into_iter().filter(move |s| s.suits(shape));
        let plain = suiting((rows, columns)).map(Layout::Plain);
        let transposed = suiting((columns, rows)).map(Layout::Transposed);
        plain.chain(transposed).collect()
    }

    fn upload(&self, ctx: &Context, layout: Layout) -> ClMatrix<T> {
        let storage = match layout {
            Layout::Plain(storage) => storage,
            Layout::Transposed(storage) => return self.t().upload(ctx, Layout::Plain(storage)).t(),
        };
        let uploaded = match storage {
            Storage::Coo => ClMatrix::from_triplets(ctx, self.shape, self.triplets()),
            Storage::Csr => {
                let (offsets, columns, values) = self.compressed_rows();
                ClMatrix::from_csr(ctx, self.shape, &offsets, &columns, &values)
            }
            Storage::Csc => {
                let (offsets, rows, values) = self.t().compressed_rows();
                ClMatrix::from_csc(ctx, self.shape, &offsets, &rows, &values)
            }
            Storage::Dense => ClMatrix::from_options(ctx, self.shape, &self.options()),
            Storage::SparseVector => Ok(self.column(0).sparse(ctx).into()),
            Storage::DenseVector => Ok(self.column(0).dense(ctx).into()),
        };
        uploaded.unwrap()
    }
}

pub trait VectorFormats<T: Element> {
    fn sparse(&self, ctx: &Context) -> ClVector<T>;

    fn dense(&self, ctx: &Context) -> ClVector<T>;

    /// Sparse, and dense too unless it is vast.
    fn every_format(&self, ctx: &Context) -> Vec<ClVector<T>>;
}

impl<T: Element> VectorFormats<T> for Vector<T> {
    fn sparse(&self, ctx: &Context) -> ClVector<T> {
        self.store(ctx, Format::Coo).unwrap()
    }

    fn dense(&self, ctx: &Context) -> ClVector<T> {
        self.store(ctx, Format::Dense).unwrap()
    }

    fn every_format(&self, ctx: &Context) -> Vec<ClVector<T>> {
        let dense = (self.len <= AFFORDABLE).then(|| self.dense(ctx));
        [self.sparse(ctx)].into_iter().chain(dense).collect()
    }
}

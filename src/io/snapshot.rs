//! Stable text for snapshot tests. Users commit this text, so it must never change.

use std::fmt::Write;

use crate::element::{Scalar, Type};
use crate::{ClMatrix, ClVector, Element, Result};

impl<T: Element> ClMatrix<T> {
    /// Text that depends only on the shape and the entries, made for `insta::assert_snapshot!`.
    /// It lists the present entries by row and then column, with floats exact.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(1, 0, 0.0), (0, 2, 2.0 / 3.0)])?;
    /// assert_eq!(
    ///     a.snapshot_rounded(2)?,
    ///     "matrix 2 x 3, 2 entries\n[0, 2] 0.67\n[1, 0] 0.00\n"
    /// );
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn snapshot(&self) -> Result<String> {
        self.snapshot_with(None)
    }

    /// [`snapshot`](Self::snapshot) with floats rounded to `decimals` places, so that sums
    /// that were grouped differently agree.
    pub fn snapshot_rounded(&self, decimals: u8) -> Result<String> {
        self.snapshot_with(Some(decimals))
    }

    fn snapshot_with(&self, decimals: Option<u8>) -> Result<String> {
        let (rows, columns) = self.shape();
        let entries = self.to_triplets()?.into_iter();
        let entries = entries.map(|(row, column, value)| (format!("{row}, {column}"), value));
        Ok(listing(&format!("matrix {rows} x {columns}"), entries, decimals))
    }
}

impl<T: Element> ClVector<T> {
    /// Text that depends only on the length and the entries, made for `insta::assert_snapshot!`.
    /// It lists the present entries by index, with floats exact.
    pub fn snapshot(&self) -> Result<String> {
        self.snapshot_with(None)
    }

    /// [`snapshot`](Self::snapshot) with floats rounded to `decimals` places.
    pub fn snapshot_rounded(&self, decimals: u8) -> Result<String> {
        self.snapshot_with(Some(decimals))
    }

    fn snapshot_with(&self, decimals: Option<u8>) -> Result<String> {
        let entries = self.to_pairs()?.into_iter();
        let entries = entries.map(|(index, value)| (index.to_string(), value));
        Ok(listing(&format!("vector {}", self.len()), entries, decimals))
    }
}

fn listing<T: Element>(
    shape: &str,
    entries: impl ExactSizeIterator<Item = (String, T)>,
    decimals: Option<u8>,
) -> String {
    let noun = if entries.len() == 1 { "entry" } else { "entries" };
    let mut text = format!("{shape}, {} {noun}\n", entries.len());
    let mut bytes = vec![0; T::TYPE.size()];
    for (position, value) in entries {
        value.to_device_bytes(&mut bytes);
        _ = writeln!(text, "[{position}] {}", show(T::TYPE, &bytes, decimals));
    }
    text
}

fn show(ty: Type, bytes: &[u8], decimals: Option<u8>) -> String {
    let Type::Scalar(scalar) = ty else {
        let field = |(index, field)| {
            let value = show(field, &bytes[ty.offset_of(index)..], decimals);
            match ty.names().get(index) {
                Some(name) => format!("{name}: {value}"),
                None => value,
            }
        };
        let fields: Vec<_> = ty.fields().enumerate().map(field).collect();
        return match ty.names() {
            [] => format!("({})", fields.join(", ")),
            _ => format!("{{ {} }}", fields.join(", ")),
        };
    };
    match scalar {
        Scalar::Bool => bool::from_device_bytes(bytes).to_string(),
        Scalar::U8 => u8::from_device_bytes(bytes).to_string(),
        Scalar::U16 => u16::from_device_bytes(bytes).to_string(),
        Scalar::U32 => u32::from_device_bytes(bytes).to_string(),
        Scalar::U64 => u64::from_device_bytes(bytes).to_string(),
        Scalar::I8 => i8::from_device_bytes(bytes).to_string(),
        Scalar::I16 => i16::from_device_bytes(bytes).to_string(),
        Scalar::I32 => i32::from_device_bytes(bytes).to_string(),
        Scalar::I64 => i64::from_device_bytes(bytes).to_string(),
        Scalar::F32 => show_float(f32::from_device_bytes(bytes), decimals),
        Scalar::F64 => show_float(f64::from_device_bytes(bytes), decimals),
    }
}

fn show_float<F>(value: F, decimals: Option<u8>) -> String
where
    F: Copy + Into<f64> + std::fmt::Display + std::fmt::LowerExp,
{
    // The printed exponent, unlike the value, puts a decimal on the same side in `f32` and `f64`.
    let scientific = format!("{value:e}");
    let exponent = scientific.split_once('e').and_then(|(_, e)| e.parse().ok());
    match decimals {
        Some(decimals) => {
            let text = format!("{value:.*}", decimals.into());
            // Noise on either side of zero must read alike.
            match text.strip_prefix('-') {
                Some(zero) if zero.bytes().all(|byte| matches!(byte, b'0' | b'.')) => zero.into(),
                _ => text,
            }
        }
        // Spelled out, because the standard library may change what `Debug` prints.
        None if !matches!(exponent, Some(-5..16)) => scientific,
        None if value.into().fract() == 0.0 => format!("{value}.0"),
        None => value.to_string(),
    }
}

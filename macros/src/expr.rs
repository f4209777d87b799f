//! Expressions: names, operators and casts here, and the rest by delegation.

use crate::recorder::{Import, Recorder};
use crate::{call, generated_at, literal, pin, structure, ungrouped, unsupported};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{BinOp, Expr, ExprBinary, Lit, Result, UnOp};

impl Recorder {
    /// Gives the tree of `expr`, and edits `expr` into its form for the host.
    pub fn expr(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        if let Some(literal) = literal::number(expr) {
            let (literal, probe) = (literal?, self.probe(expr));
            return Ok(quote!(Expr::Literal(#literal, #probe)));
        }
        if let Some(kind) = self.import_kind(expr) {
            let import = self.import(kind, expr);
            return Ok(quote!(Expr::Import(#import)));
        }
        match expr {
            Expr::Paren(inner) => self.expr(&mut inner.expr),
            Expr::Group(inner) => self.expr(&mut inner.expr),
            Expr::Reference(reference) if reference.mutability.is_none() => {
                self.expr(&mut reference.expr)
            }
            Expr::Lit(syn::ExprLit { lit: Lit::Bool(truth), .. }) => Ok(quote!(Expr::Bool(#truth))),
            Expr::Path(_) => match self.local(expr) {
                Some(local) => Ok(quote!(Expr::Local(#local))),
                None => self.construct(expr),
            },
            Expr::Tuple(tuple) => {
                let fields = self.exprs(&mut tuple.elems)?;
                Ok(quote!(Expr::Tuple(&[#(#fields),*])))
            }
            Expr::Struct(literal) => {
                let tree;
                (tree, *expr) = self.literal(literal.clone())?;
                Ok(tree)
            }
            Expr::Field(field) => {
                let (base, member) =
                    (self.expr(&mut field.base)?, structure::member(&field.member));
                Ok(quote!(Expr::Field(&#base, #member)))
            }
            Expr::Unary(unary) => {
                let step = match unary.op {
                    UnOp::Not(_) => quote!(Not),
                    UnOp::Neg(_) => quote!(Negate),
                    _ => return self.expr(&mut unary.expr),
                };
                let operand = self.pinned("operand", &mut unary.expr)?;
                Ok(quote!(Expr::#step(&#operand)))
            }
            Expr::Binary(binary) => {
                let (tree, host) = self.binary(binary)?;
                if let Some(host) = host {
                    *expr = Expr::Verbatim(host);
                }
                Ok(tree)
            }
            Expr::Cast(cast) => {
                let (operand, probe) = (self.expr(&mut cast.expr)?, self.probe(expr));
                Ok(quote!(Expr::Cast(&#operand, #probe)))
            }
            Expr::Assign(assign) => {
                let value = self.expr(&mut assign.right)?;
                let target = self.assignee(&assign.left)?;
                Ok(quote!(Expr::Block(&[Expr::Let(#target, &#value), Expr::Tuple(&[])])))
            }
            Expr::Call(_) => self.call(expr),
            Expr::MethodCall(_) => self.method_call(expr),
            Expr::Macro(invocation) => self.invocation(&mut invocation.mac),
            _ => self.control(expr),
        }
    }

    pub fn exprs<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e mut Expr>,
    ) -> Result<Vec<TokenStream>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// [`expr`](Self::expr), with the host's value passed through a [`pin`].
    pub fn pinned(&mut self, function: &str, expr: &mut Expr) -> Result<TokenStream> {
        let tree = self.expr(expr)?;
        pin(function, expr);
        Ok(tree)
    }

    /// The closure's own variable that `expr` names.
    pub fn local(&self, expr: &Expr) -> Option<usize> {
        match ungrouped(expr) {
            Expr::Path(path) if path.qself.is_none() => self.find(path.path.get_ident()?),
            _ => None,
        }
    }

    /// How `expr` is imported, if it is a value that does not depend on the closure's variables.
    pub fn import_kind(&self, expr: &Expr) -> Option<Import> {
        match expr {
            Expr::Path(_) if self.local(expr).is_some() || call::variant(expr).is_some() => None,
            Expr::Path(path) => Some(match path.path.get_ident() {
                Some(name) if !is_constant_name(&name.to_string()) => Import::Capture,
                _ => Import::Constant,
            }),
            Expr::Field(field) => self.import_kind(ungrouped(&field.base)),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                self.import_kind(ungrouped(&unary.expr)).map(|_| Import::Capture)
            }
            Expr::Const(_) => Some(Import::Constant),
            Expr::Cast(cast) if literal::is_bare(&cast.expr) => Some(Import::Constant),
            Expr::Call(call) if call::is_constant(call) => Some(Import::Constant),
            _ => None,
        }
    }

    /// The tree of an operator, and what stands for it on the host if its own form cannot.
    fn binary(&mut self, binary: &mut ExprBinary) -> Result<(TokenStream, Option<TokenStream>)> {
        let span = generated_at(&binary.op);
        let ExprBinary { left, op, right, .. } = binary;
        if let BinOp::And(_) | BinOp::Or(_) = op {
            let (left, right) = (self.expr(left)?, self.expr(right)?);
            let tree = match op {
                BinOp::And(_) => quote!(Expr::If(&#left, &#right, &Expr::Bool(false))),
                _ => quote!(Expr::If(&#left, &Expr::Bool(true), &#right)),
            };
            return Ok((tree, None));
        }
        let (operator, assigns) = operator(*op)?;
        if assigns {
            let (place, value) = (self.place(left)?, self.pinned("operand", right)?);
            let mut old = left.clone();
            pin("operand", &mut old);
            let host = quote_spanned!(span=> { #old; #left #op #right });
            return Ok((quote!(Expr::Update(Operator::#operator, #place, &#value)), Some(host)));
        }
        let (first, second) = (self.expr(left)?, self.expr(right)?);
        let tree = quote!(Expr::Binary(Operator::#operator, &#first, &#second));
        let function = match op {
            BinOp::Eq(_) | BinOp::Ne(_) => {
                let (left, right) = (ungrouped(left), ungrouped(right));
                let not = matches!(op, BinOp::Ne(_)).then(|| quote_spanned!(span=> !));
                let host = quote_spanned!(span=> #not ::sparsecl::__private::equal(#left, #right));
                return Ok((tree, Some(host)));
            }
            BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => "ordered",
            _ => "operand",
        };
        pin(function, left);
        pin(function, right);
        Ok((tree, None))
    }

    /// The left side of `=`, as a pattern.
    fn assignee(&self, target: &Expr) -> Result<TokenStream> {
        match ungrouped(target) {
            Expr::Infer(_) => Ok(quote!(Pattern::Wild)),
            Expr::Tuple(tuple) => {
                let fields = tuple.elems.iter().map(|field| self.assignee(field));
                let fields = fields.collect::<Result<Vec<_>>>()?;
                Ok(quote!(Pattern::Tuple(&[#(#fields),*], &[])))
            }
            _ => self.place(target).map(|place| quote!(Pattern::Bind(#place))),
        }
    }

    fn place(&self, target: &Expr) -> Result<TokenStream> {
        let (mut root, mut path) = (ungrouped(target), Vec::new());
        while let Expr::Field(field) = root {
            path.insert(0, structure::member(&field.member));
            root = ungrouped(&field.base);
        }
        let Some(local) = self.local(root).filter(|&local| local >= self.copied) else {
            return unsupported(
                target,
                "an assignment to anything but the closure's own variables",
            );
        };
        Ok(quote!(Place(#local, &[#(#path),*])))
    }
}

/// A lone capital may well be a variable, so it is captured, which suits a constant too.
fn is_constant_name(name: &str) -> bool {
    name.len() > 1 && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// The tree's `Operator`, and whether this is its assigning form.
fn operator(operator: BinOp) -> Result<(TokenStream, bool)> {
    macro_rules! translate {
        ($($plain:ident $($assigning:ident)?),*) => {
            match operator {
                $(
                    BinOp::$plain(_) => Ok((quote!($plain), false)),
                    $(BinOp::$assigning(_) => Ok((quote!($plain), true)),)?
                )*
                _ => unsupported(operator, "this operator"),
            }
        };
    }
    translate! {
        Add AddAssign, Sub SubAssign, Mul MulAssign, Div DivAssign, Rem RemAssign,
        BitAnd BitAndAssign, BitOr BitOrAssign, BitXor BitXorAssign, Shl ShlAssign, Shr ShrAssign,
        Eq, Ne, Lt, Le, Gt, Ge
    }
}

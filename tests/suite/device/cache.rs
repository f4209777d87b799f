//! Compiled programs on disk.

use std::fs;
use std::path::{Path, PathBuf};

use sparsecl::Schedule;
use sparsecl::prelude::*;

use super::{assert_increments, assert_passes, is_child, rerun};
use crate::support::{builder, open};

fn context_caching_in(folder: &Path) -> Context {
    open(builder(Schedule::Cpu).cache_dir(folder))
}

/// Whether a new context finds its one program in `folder`.
fn is_cached(folder: &Path) -> bool {
    let ctx = context_caching_in(folder);
    assert_increments(&ctx);
    assert_eq!(ctx.stats().builds, 1);
    ctx.stats().cached_builds == 1
}

fn only_file(folder: &Path) -> PathBuf {
    let files: Vec<_> = fs::read_dir(folder).unwrap().collect();
    assert_eq!(files.len(), 1, "{files:?}");
    files[0].as_ref().unwrap().path()
}

#[test]
fn a_second_context_builds_from_the_cache_unless_the_closure_changed() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(folder.path()));
    assert!(is_cached(folder.path()));

    let ctx = context_caching_in(folder.path());
    let x = ClVector::from_dense(&ctx, &[1, 2]).unwrap();
    let y = x.map(&op!(|v| Some(v? + 2))).unwrap();
    assert_eq!(y.to_options().unwrap(), [Some(3), Some(4)]);
    assert_eq!(ctx.stats().cached_builds, 0);
}

#[test]
fn a_file_that_is_cut_short_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(folder.path()));
    let file = only_file(folder.path());
    let whole = fs::read(&file).unwrap();
    for len in [0, whole.len() / 2] {
        fs::write(&file, &whole[..len]).unwrap();
        assert!(!is_cached(folder.path()));
        assert!(is_cached(folder.path()));
    }
}

#[test]
fn a_folder_that_cannot_be_made_only_costs_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(!is_cached(&file.path().join("cache")));
}

#[test]
fn four_processes_share_a_cold_cache() {
    if is_child() {
        return assert_increments(&open(Context::builder().schedule(Schedule::Cpu)));
    }
    let folder = tempfile::tempdir().unwrap();
    let children = [(); 4].map(|()| rerun().env("SPARSECL_CACHE", folder.path()).spawn());
    children.into_iter().for_each(assert_passes);
    only_file(folder.path());
    assert!(is_cached(folder.path()));
}

//! Compiled programs on disk.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sparsecl::prelude::*;
use sparsecl::{ContextBuilder, Schedule};

use super::{assert_increments, assert_passes, is_child, rerun};
use crate::support::{builder, contexts, open};

fn caching_in(folder: &Path) -> ContextBuilder {
    contexts(); // While one context lives, PoCL keeps its compiler loaded.
    builder(Schedule::Cpu).cache_dir(folder)
}

/// Whether a new context finds its one program in `folder`.
fn is_cached(folder: &Path) -> bool {
    finds_its_program(caching_in(folder))
}

fn finds_its_program(builder: ContextBuilder) -> bool {
    let ctx = open(builder);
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

    let ctx = open(caching_in(folder.path()));
    let x = ClVector::from_dense(&ctx, &[1, 2]).unwrap();
    let y = x.map(&op!(|v| Some(v? + 2))).unwrap();
    assert_eq!(y.to_options().unwrap(), [Some(3), Some(4)]);
    assert_eq!(ctx.stats().cached_builds, 0);
}

#[test]
fn other_options_are_another_program() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(folder.path()));
    let other = caching_in(folder.path()).compiler_options("-DOTHER");
    assert!(!finds_its_program(other.clone()));
    assert!(finds_its_program(other) && is_cached(folder.path()));
}

#[test]
fn a_damaged_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(folder.path()));
    let file = only_file(folder.path());
    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&[], &whole[..whole.len() / 2], &flipped] {
        fs::write(&file, damaged).unwrap();
        assert!(!is_cached(folder.path()));
        assert!(is_cached(folder.path()));
    }
}

#[test]
fn a_folder_that_cannot_be_made_or_written_only_costs_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(!is_cached(&file.path().join("cache")));
    // Not even root can add a file there.
    #[cfg(target_os = "linux")]
    assert!(!is_cached(Path::new("/proc/self")));
}

#[test]
fn a_folder_that_is_deleted_under_a_context_is_made_again() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("cache");
    fs::create_dir(&folder).unwrap();
    let ctx = open(caching_in(&folder));
    fs::remove_dir(&folder).unwrap();
    assert_increments(&ctx);
    assert!(is_cached(&folder));
}

#[test]
fn a_cache_with_no_room_stays_empty() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!finds_its_program(caching_in(folder.path()).cache_limit(9)));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn four_processes_share_a_cold_cache() {
    if is_child() {
        let ctx = open(Context::builder().schedule(Schedule::Cpu));
        assert_increments(&ctx);
        // Each that compiled leaves a file beside the cache.
        if ctx.stats().cached_builds == 0 {
            let cache = PathBuf::from(std::env::var_os("SPARSECL_CACHE").unwrap());
            File::create_new(cache.with_file_name("compiled")).expect("only one should compile");
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache");
    let children = [(); 4].map(|()| rerun().env("SPARSECL_CACHE", &cache).spawn());
    children.into_iter().for_each(assert_passes);
    assert!(folder.path().join("compiled").exists());
    only_file(&cache);
    let same = Context::builder().schedule(Schedule::Cpu);
    assert!(finds_its_program(same.cache_dir(cache)));
}

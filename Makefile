# The tests are built with the command line, or the library would be built once for each.
ENSURE_OPENCL = scripts/ensure-opencl --workspace --features full --tests

.PHONY: demo test test-quick test-64 test-intel test-rusticl test-docs test-slow test-data oclgrind \
	test-mpi test-mpi-hosts check-gpu-compilers fuzz bench bench-mpi \
	first-run growth gpu-kit lint check-api check-package

# BFS and PageRank on a generated graph, or on FILE=..., from the top-ranked vertex or SOURCE=...
demo:
	@scripts/ensure-opencl --release
	@scripts/demo "$$FILE" "$$SOURCE"

test:
	@$(ENSURE_OPENCL)
	cargo test --workspace --features full --lib --bins
	scripts/suite

# Every operation on both schedules, against the host model and its record of launches and waits.
test-quick:
	@scripts/ensure-opencl --workspace --features full --test suite
	BATCH=1 scripts/suite catalogue::kernels:: catalogue::cost::

# The suite with work-groups of 64. It otherwise has 16, and either way 16 KiB of local memory.
# ONLY=... picks tests by name.
test-64:
	@$(ENSURE_OPENCL)
	SPARSECL_TEST_WORK_ITEMS=64 scripts/suite $(ONLY)

# `make test` with a second compiler.
test-intel:
	scripts/with-intel $(MAKE) test

# The self-test on the `gpu` schedule with a third, which is Mesa's.
test-rusticl:
	scripts/test-rusticl

# The manual's code, and the examples, which assert their answers.
test-docs:
	@$(ENSURE_OPENCL)
	cargo test --workspace --features full --doc
	for example in $(filter-out examples/distributed_%,$(wildcard examples/*.rs)); do \
	    cargo run --quiet --features full --example "$$(basename "$$example" .rs)" >/dev/null || exit; \
	done

test-slow:
	@$(ENSURE_OPENCL)
	BATCH=2 scripts/suite --ignored --skip data:: --skip simulator::

# Jobs of several processes on this machine. It installs Open MPI if need be.
test-mpi:
	@scripts/ensure-mpi
	@scripts/ensure-opencl --workspace --features full,mpi --test mpi --example distributed_widest_paths
	cargo test --workspace --features full,mpi --test mpi

# The same cases on two hosts, which are network namespaces, over TCP. It needs root.
test-mpi-hosts:
	@scripts/ensure-mpi iproute2
	scripts/test-mpi-hosts

# Real graphs and matrices, from the folder in SPARSECL_DATA.
test-data:
	@test -d "$$SPARSECL_DATA" || { \
	    echo "Set SPARSECL_DATA to the folder of real graphs; see docs/performance.md." >&2; exit 1; }
	@$(ENSURE_OPENCL)
	cargo test --workspace --features full --test suite -- --ignored data::

# The kernels on a simulator that finds races and accesses out of bounds.
oclgrind:
	scripts/oclgrind

# Each kernel of the `gpu` schedule through NVIDIA's and AMD's code generators.
check-gpu-compilers: oclgrind
	scripts/check-gpu-compilers

# Each file parser under libFuzzer, for SECONDS=600 of processor time, or ONLY=edge_list.
fuzz: .fuzz/Cargo.lock
	scripts/fuzz $(SECONDS)

# The fuzzer's crate starts from the library's versions.
.fuzz/Cargo.lock: Cargo.lock
	cp $< $@

# The public API, against its record.
check-api:
	@scripts/ensure-mpi
	scripts/check-api

# Installing from git and from the packaged crates, and the library without default features.
check-package:
	@$(ENSURE_OPENCL)
	scripts/check-package

bench:
	@scripts/ensure-opencl --release
	scripts/bench $(ONLY)

# Two processes beside one, and beside PETSc. ONLY=speed, memory, a task or an input picks rows.
bench-mpi:
	@scripts/ensure-mpi python3-petsc4py-real
	PYTHONPATH=$$(echo /usr/lib/petscdir/*/*-real/lib/python3/dist-packages) \
	    cargo bench --quiet --no-default-features --features mpi --bench mpi -- $(ONLY)

# Each algorithm's command on a tiny file with every cache empty, beside one empty kernel.
first-run:
	@scripts/ensure-opencl --release
	cargo bench --quiet --bench first_run -- $(ONLY)

# Time and memory at ten times the benchmark's size, or ten times ENTRIES=..., and in a long loop.
growth:
	@scripts/ensure-opencl --release
	cargo bench --quiet --bench growth -- $(ENTRIES) $(ONLY)

# The tests and a benchmark in target/gpu-kit, for a GPU machine with no Rust and no network.
gpu-kit:
	scripts/gpu-kit/build

lint: .fuzz/Cargo.lock
	@scripts/ensure-mpi
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features -- --deny warnings
	cargo fmt --manifest-path tests/api/Cargo.toml --check
	cargo clippy --manifest-path tests/api/Cargo.toml --target-dir target/api --examples -- --deny warnings
	cargo fmt --manifest-path .fuzz/Cargo.toml --check
	cargo clippy --manifest-path .fuzz/Cargo.toml --target-dir target --no-default-features -- --deny warnings
	cargo check --workspace
	cargo check --no-default-features --lib --tests
	cargo check --no-default-features --features selftest --test suite
	RUSTDOCFLAGS="--deny warnings" cargo doc --workspace --all-features --no-deps

//! Files that say which kernels were launched, from which text, by any number of processes.
//!
//! Each program leaves `ID.cl`, and each launch an empty `ID.KERNEL.one` or `ID.KERNEL.several`,
//! by its work-groups. An ID is a schedule and a hash of the text.

use std::collections::HashMap;
use std::fmt::Debug;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

pub fn folder() -> Option<PathBuf> {
    std::env::var_os("SPARSECL_TEST_RECORDS").map(PathBuf::from)
}

/// Records this process's launches from now on.
pub fn keep_in(folder: &Path) {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        fs::create_dir_all(folder).unwrap();
        let (folder, ids) = (folder.into(), Mutex::default());
        tracing::subscriber::set_global_default(Recorder { folder, ids }).unwrap();
    });
}

pub struct Program {
    pub schedule: String,
    pub source: String,
    /// Each kernel that was launched, and whether on several work-groups.
    pub launches: Vec<(String, bool)>,
}

/// The programs from which something was launched.
pub fn read(folder: &Path) -> Vec<Program> {
    let mut launches = HashMap::<_, Vec<_>>::new();
    for file in fs::read_dir(folder).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        if let [id, kernel, groups] = name.split('.').collect::<Vec<_>>()[..] {
            let launch = (kernel.into(), groups == "several");
            launches.entry(id.to_owned()).or_default().push(launch);
        }
    }
    let program = |(id, launches): (String, _)| Program {
        schedule: id.split_once('-').unwrap().0.into(),
        source: fs::read_to_string(folder.join(id + ".cl")).unwrap(),
        launches,
    };
    launches.into_iter().map(program).collect()
}

struct Recorder {
    folder: PathBuf,
    /// By the number that this process gives a program.
    ids: Mutex<HashMap<String, String>>,
}

#[derive(Default)]
struct Fields(HashMap<&'static str, String>);

impl tracing::field::Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name(), value.into());
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.name() == "launch" || metadata.target() == "sparsecl::source"
    }

    fn event(&self, event: &Event) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        let Fields(fields) = fields;
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&fields["source"]);
        let id = format!("{}-{hash:x}", fields["schedule"].to_lowercase());
        fs::write(self.folder.join(format!("{id}.cl")), &fields["source"]).unwrap();
        (self.ids.lock().unwrap()).insert(fields["program"].clone(), id);
    }

    fn new_span(&self, span: &Attributes) -> Id {
        let mut fields = Fields::default();
        span.record(&mut fields);
        let Fields(fields) = fields;
        let id = &self.ids.lock().unwrap()[&fields["program"]];
        let groups = match fields["groups"].as_str() {
            "1" => "one",
            _ => "several",
        };
        let name = format!("{id}.{}.{groups}", fields["kernel"]);
        fs::write(self.folder.join(name), "").unwrap();
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}

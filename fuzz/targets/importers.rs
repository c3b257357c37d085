//! One text, read as each kind of spec file. Whatever is read converts to YAML with the same criteria.
#![no_main]

use std::path::Path;

use specprobe_formats::native;
use specprobe_formats::source::Loader;
use specprobe_types::Spec;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let loader = Loader { root: "/absent".into(), library: "/absent/library".into(), ..Loader::default() };
    let ids = |spec: &Spec| spec.acceptance.iter().map(|criterion| criterion.id.clone()).collect::<Vec<_>>();
    loader.parse(Path::new("/absent/spec.yaml"), text);
    for name in ["/absent/topic/spec.md", "/absent/topic.feature"] {
        for spec in loader.parse(Path::new(name), text).into_iter().flatten() {
            let converted = native::parse(Path::new("/absent/spec.yaml"), &native::to_yaml(&spec), loader.encoding, &loader.root);
            assert_eq!(converted[0].as_ref().map(ids), Ok(ids(&spec)));
        }
    }
});

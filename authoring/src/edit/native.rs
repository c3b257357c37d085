//! Locates one spec in a locked YAML file, and verifies that an edit changed only what it should.

use specprobe_formats::native;
use specprobe_formats::source::Loader;
use specprobe_formats::yaml::{self, Node};
use specprobe_messages::tr;
use specprobe_types::{Problem, Spec};

pub struct NativeSpec<'a> {
    pub spec: Spec,
    pub document: Node,
    /// The spec's position among the file's documents.
    position: usize,
    loader: &'a Loader,
}

impl<'a> NativeSpec<'a> {
    /// Finds the spec `known` in `text`, where other edits may have moved it.
    pub fn find(known: &Spec, text: &str, loader: &'a Loader) -> Result<Self, Problem> {
        let path = &known.source.path;
        let mut specs = native::parse(path, text, loader.encoding, &loader.root);
        let is_known = |spec: &Spec| spec.id == known.id || (spec.id.is_empty() && spec.goal == known.goal);
        let good = specs.iter().enumerate().filter_map(|(position, spec)| Some((position, spec.as_ref().ok()?)));
        let position = good
            .filter(|(_, spec)| is_known(spec))
            .min_by_key(|(_, spec)| spec.source.line.abs_diff(known.source.line))
            .map(|(position, _)| position)
            .or((specs.len() == 1).then_some(0))
            .ok_or_else(|| Problem::new(path, tr!(file_lost_spec, id = &known.id)))?;
        let document = yaml::documents(path, text).swap_remove(position)?;
        Ok(Self { spec: specs.swap_remove(position)?, document, position, loader })
    }

    /// Returns this spec's YAML document from an edited version of its file.
    pub fn document_in(&self, edited: &str) -> Option<Node> {
        yaml::documents(&self.spec.source.path, edited).into_iter().nth(self.position)?.ok()
    }

    /// Returns whether this spec equals `wanted` in the edited file, ignoring line numbers.
    pub fn reads_as(&self, edited: &str, wanted: &Spec) -> bool {
        let found = native::parse(&self.spec.source.path, edited, self.loader.encoding, &self.loader.root)
            .into_iter()
            .nth(self.position);
        matches!(found, Some(Ok(found)) if without_lines(found.clone()) == without_lines(wanted.clone()))
    }
}

fn without_lines(mut spec: Spec) -> Spec {
    let items = [&mut spec.inputs, &mut spec.outputs, &mut spec.constraints, &mut spec.risks].into_iter().flatten();
    let criteria = spec.acceptance.iter_mut().chain(spec.cases.iter_mut().flat_map(|case| &mut case.acceptance));
    let lines = items.map(|item| &mut item.line).chain(criteria.map(|criterion| &mut criterion.line));
    lines.chain(spec.tasks.iter_mut().map(|task| &mut task.line)).for_each(|line| *line = 0);
    spec.source.line = 0;
    spec
}

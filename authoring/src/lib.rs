//! From a request to a spec, and a spec that steers a model.

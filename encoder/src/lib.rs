//! The built-in embedding network, in int8.

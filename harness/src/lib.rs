//! The sandbox and the coding agent that works in it.

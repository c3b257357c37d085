//! Talking to model servers.

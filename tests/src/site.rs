//! A running `specprobe serve`, and requests to it as they go over the wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::Project;

pub struct Site {
    server: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
    pub token: String,
}

#[derive(Debug)]
pub struct Page {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Project {
    /// Serves the project on a free port.
    pub fn serve(&self) -> Site {
        let mut server = self.command(&["serve"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next().expect("it starts").unwrap();
        let (host, token) = address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Site { server, host: host.into(), token: token.into() }
    }
}

impl Site {
    pub fn get(&self, path: &str) -> Page {
        self.send(&format!("GET {}", self.with_token(path)), &[("Host", &self.host)], "")
    }

    pub fn post(&self, path: &str, form: &str) -> Page {
        self.send(&format!("POST {}", self.with_token(path)), &[("Host", &self.host)], form)
    }

    pub fn with_token(&self, path: &str) -> String {
        format!("{path}{}token={}", if path.contains('?') { '&' } else { '?' }, self.token)
    }

    /// Sends a request. `start` is a method and a path. Only the headers that frame the request are added.
    pub fn send(&self, start: &str, headers: &[(&str, &str)], body: &str) -> Page {
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let request =
            format!("{start} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        // A server that refuses a request may hang up before it has read all of it.
        let _ = stream.write_all((request + body).as_bytes());
        let _ = stream.read_to_string(&mut reply);
        let (head, body) = reply.split_once("\r\n\r\n").expect(&reply);
        Page { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn process_id(&self) -> u32 {
        self.server.id()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

impl Page {
    /// Returns the markup of the page without its frame.
    pub fn main(&self) -> &str {
        self.body.split_once("<main").and_then(|(_, rest)| rest.split_once("</main>")).map_or(&self.body, |it| it.0)
    }

    #[track_caller]
    pub fn has_status(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.main());
        self
    }

    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(self.main().contains(text), "no `{text}` in:\n{}", self.main());
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.body.contains(text), "`{text}` is in:\n{}", self.main());
        self
    }
}

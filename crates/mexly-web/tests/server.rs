//! The server's guards and limits, over real connections to a server of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use mexly::Context;
use mexly_web::Server;
use serde_json::{Value, json};

const SLOW: &str = "game slow(n); move (n - k) for k in 1..n if gcd(n*n + 1, k) % 7 == 1";

/// The host and port of a new server.
fn start(limits: fn() -> Context) -> String {
    let server = Server::bind(0).unwrap();
    let host = server.url().trim_start_matches("http://").trim_end_matches('/').to_owned();
    assert!(host.starts_with("127.0.0.1:"));
    thread::spawn(move || server.serve(limits));
    host
}

fn send(host: &str, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(host).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

fn reply(mut stream: TcpStream) -> String {
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

fn post(host: &str, task: &Value) -> TcpStream {
    let (body, kind) = (task.to_string(), "Content-Type: application/json");
    send(host, &format!("POST /api HTTP/1.1\r\nHost: {host}\r\n{kind}\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
}

fn outcome(host: &str, task: &Value) -> Value {
    serde_json::from_str(reply(post(host, task)).lines().last().unwrap()).unwrap()
}

fn chart(rules: &str, range: &str) -> Value {
    json!({"task": "chart", "game": {"rules": rules}, "settings": [range], "side": 200, "pixels": 200})
}

#[test]
fn only_the_servers_own_page_is_answered() {
    let host = start(Context::default);
    let task = "Content-Type: application/json\r\nContent-Length";
    let cases = [
        (format!("GET / HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}"), 200),
        ("GET /main.js HTTP/1.1\r\nHost: localhost:8000".to_owned(), 200),
        ("GET / HTTP/1.1\r\nHost: localhost.example".to_owned(), 403),
        ("GET / HTTP/1.1".to_owned(), 403),
        (format!("POST /api HTTP/1.1\r\nHost: {host}\r\nOrigin: http://site.example\r\n{task}: 0"), 403),
        (format!("POST /api HTTP/1.1\r\nHost: {host}\r\nOrigin: http://127.0.0.1:1\r\n{task}: 0"), 403),
        (format!("POST /api HTTP/1.1\r\nHost: {host}\r\nOrigin: null\r\n{task}: 0"), 403),
        (format!("POST /api HTTP/1.1\r\nHost: {host}\r\nContent-Type: text/plain\r\nContent-Length: 0"), 415),
        (format!("POST /api HTTP/1.1\r\nHost: {host}\r\n{task}: 1000000000000000"), 413),
        (format!("GET /../Cargo.toml HTTP/1.1\r\nHost: {host}"), 404),
        ("not http".to_owned(), 400),
    ];
    for (head, status) in cases {
        let reply = reply(send(&host, &format!("{head}\r\n\r\n")));
        assert!(reply.starts_with(&format!("HTTP/1.1 {status} ")), "{head}\n{reply}");
    }
}

#[test]
fn a_name_is_never_taken_for_a_file() {
    let host = start(Context::default);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../mexly/games/nim.game");
    assert!(std::path::Path::new(path).exists());
    let message = outcome(&host, &json!({"task": "describe", "game": {"name": path}}))["error"]["message"].take();
    assert!(message.as_str().unwrap().starts_with("there is no game"), "{message}");
}

#[test]
fn every_catalog_game_opens_with_a_position() {
    let host = start(Context::default);
    for entry in outcome(&host, &json!({"task": "catalog"}))["result"].as_array().unwrap() {
        let described = outcome(&host, &json!({"task": "describe", "game": {"name": entry["name"]}}));
        assert!(described["result"]["start"].as_str().is_some_and(|start| !start.is_empty()), "{entry}: {described}");
    }
}

#[test]
fn each_task_has_its_limits() {
    let host = start(|| Context::default().with_time_limit(Duration::from_millis(200)).with_memory_limit(50_000_000));
    let help = |task| outcome(&host, &task)["error"]["help"].to_string();
    assert!(help(chart(SLOW, "n=0..200000")).contains("--time-limit"));
    assert!(help(chart("game g(n); move (n - k) for k in squares", "n=0..10^9")).contains("--memory-limit"));
}

#[test]
fn closing_a_connection_stops_its_task() {
    let host = start(|| Context::default().with_threads(1));
    let status = |stream: &TcpStream| BufReader::new(stream).lines().next().unwrap().unwrap();
    let catalog = || status(&post(&host, &json!({"task": "catalog"})));
    let begin = |_| Some(post(&host, &chart(SLOW, "n=0..900000"))).filter(|stream| status(stream).contains("200"));
    let running: Vec<TcpStream> = (0..100).map_while(begin).collect();
    assert!(running.len() > 1 && catalog().contains("503"));
    drop(running);
    let patience = Instant::now() + Duration::from_secs(30);
    while catalog().contains("503") {
        assert!(Instant::now() < patience, "the tasks went on");
        thread::sleep(Duration::from_millis(50));
    }
}

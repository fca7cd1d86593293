//! The server's guards and limits, over real connections to a server of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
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
        ("GET / HTTP/1.1".to_owned(), 400),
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

/// The reply to a request after which nothing more is sent. `\n` stands for a line's end.
fn exchange(host: &str, request: &str) -> String {
    let stream = send(host, &request.replace('\n', "\r\n"));
    stream.shutdown(Shutdown::Write).unwrap();
    reply(stream)
}

#[test]
fn a_body_ends_where_the_standard_says() {
    let host = start(Context::default);
    let (task, chunks) = (r#"{"task":"catalog"}"#, "8;note=1\n{\"task\":\nA\n\"catalog\"}\n0\nTrailing: field\n\n");
    for (fields, body, status) in [
        ("Content-Length: 18", task, 200),
        ("Content-Length: 18, 18\nContent-Length: 018", task, 200),
        ("Content-Length: 19", task, 400),
        ("Content-Length: 18\nContent-Length: 17", task, 400),
        ("Content-Length: +18", task, 400),
        ("Content-Length:", task, 400),
        ("Content-Length : 18", task, 400),
        ("Content-Length: 99999999999999999999999", task, 413),
        ("Content-Length: 18\nContent-Encoding: gzip", task, 415),
        ("Accept: */*", task, 411),
        ("Transfer-Encoding: Chunked", chunks, 200),
        ("Transfer-Encoding: chunked", &chunks[..25], 400),
        ("Transfer-Encoding: chunked", "1\nab\n0\n\n", 400),
        ("Transfer-Encoding: chunked", "\n\n", 400),
        ("Transfer-Encoding: chunked", "FFFFFFFF\n", 413),
        ("Transfer-Encoding: chunked\nContent-Length: 18", chunks, 400),
        ("Transfer-Encoding: chunked, gzip", chunks, 400),
        ("Transfer-Encoding: gzip, chunked", chunks, 501),
    ] {
        let head =
            format!("POST /api HTTP/1.1\nHost: {host}\nContent-Type: Application/JSON ; charset=UTF-8\n{fields}");
        let reply = exchange(&host, &format!("{head}\n\n{body}"));
        assert!(reply.starts_with(&format!("HTTP/1.1 {status} ")), "{fields}\n{body}\n{reply}");
        assert_eq!(reply.contains("wythoff"), status == 200, "{fields}");
    }
}

#[test]
fn hosts_targets_and_methods_are_read_as_the_standard_says() {
    let host = start(Context::default);
    let long = "a".repeat(70_000);
    for (head, status, field) in [
        ("GET / HTTP/1.1\nHost: [::1]", 200, "Date: "),
        ("GET / HTTP/1.1\nHost: [0::1]:81\nOrigin: http://[::1]:81", 200, "Content-Length: "),
        ("\nGET /?a HTTP/1.1\nhost: LocalHost:\nOrigin: http://localhost", 200, ""),
        ("GET / HTTP/1.0", 200, ""),
        ("GET http://localhost:8000 HTTP/1.1\nHost: site.example", 200, "text/html"),
        ("GET http://site.example/ HTTP/1.1\nHost: localhost", 403, ""),
        ("GET / HTTP/1.1\nHost: localhost\nHost: localhost", 400, ""),
        ("GET / HTTP/1.1\nHost: me@localhost", 400, ""),
        ("GET / HTTP/1.1\nHost: localhost:+80", 400, ""),
        ("GET / HTTP/1.1\nHost: localhost\nContent-Length: 5", 400, ""),
        ("GET /api HTTP/1.1\nHost: localhost", 405, "Allow: POST\r"),
        ("PUT / HTTP/1.1\nHost: localhost", 405, "Allow: GET, HEAD\r"),
        ("BREW / HTTP/1.1\nHost: localhost", 501, ""),
        ("GET / HTTP/2.0\nHost: localhost", 505, ""),
        (&format!("GET /{long} HTTP/1.1\nHost: localhost"), 414, ""),
        (&format!("GET / HTTP/1.1\nHost: localhost\nCookie: {long}"), 431, ""),
    ] {
        let reply = exchange(&host, &format!("{head}\n\n"));
        assert!(reply.starts_with(&format!("HTTP/1.1 {status} ")) && reply.contains(field), "{head:.80}\n{reply}");
    }
}

#[test]
fn head_gets_the_fields_of_get_and_no_body() {
    let host = start(Context::default);
    for rest in ["/ HTTP/1.1\nHost: localhost", "/none HTTP/1.1\nHost: localhost", "/ HTTP/1.1", "/ HTTP/1.1\n?"] {
        let [whole, bare] = ["GET", "HEAD"].map(|method| exchange(&host, &format!("{method} {rest}\n\n")));
        let length = whole.split_once("\r\n\r\n").unwrap().1.len();
        assert!(length > 0 && bare.contains(&format!("Content-Length: {length}\r")), "{bare}");
        assert_eq!(bare.len(), whole.len() - length);
    }
}

#[test]
fn a_client_that_waits_is_told_to_continue() {
    let host = start(Context::default);
    let fields = "Content-Type: application/json\r\nContent-Length: 18\r\nExpect: 100-Continue";
    let mut stream = send(&host, &format!("POST /api HTTP/1.1\r\nHost: {host}\r\n{fields}\r\n\r\n"));
    let mut interim = [0; 25];
    stream.read_exact(&mut interim).unwrap();
    assert_eq!(&interim, b"HTTP/1.1 100 Continue\r\n\r\n");
    stream.write_all(br#"{"task":"catalog"}"#).unwrap();
    assert!(reply(stream).contains("wythoff"));
}

#[test]
fn every_choice_offered_is_accepted_in_every_catalog_game() {
    let host = start(Context::default);
    for entry in outcome(&host, &json!({"task": "catalog"}))["result"].as_array().unwrap() {
        let game = json!({"name": entry["name"]});
        let start = outcome(&host, &json!({"task": "describe", "game": game}))["result"]["start"].take();
        let opening = outcome(&host, &json!({"task": "play", "game": game, "position": start}))["result"].take();
        let choices = opening["choices"].as_array().unwrap_or_else(|| panic!("{game}"));
        assert!(!choices.is_empty(), "{game}");
        for choice in choices.iter().step_by(choices.len().div_ceil(3)) {
            let position = choice["position"].as_str().unwrap();
            let task = json!({"task": "play", "game": game, "turn": opening["turn"], "line": format!("to {position}")});
            let reply = outcome(&host, &task);
            assert!(
                reply["result"]["lines"][0].as_str().is_some_and(|line| line.contains(position)),
                "{game}: {reply}"
            );
        }
    }
}

#[test]
fn a_name_is_never_taken_for_a_file() {
    let host = start(Context::default);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../mexly-games/games/nim.game");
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

#[test]
fn a_second_request_about_a_game_does_not_prove_it_again() {
    let host = start(Context::default);
    let work =
        |game: Value| outcome(&host, &json!({"task": "prove", "game": game}))["result"]["work"].as_u64().unwrap();
    let first = work(json!({"name": "0.16"}));
    assert!(work(json!({"name": "0.16"})) < first / 100);
    let statement = |amounts: &str, misere: bool| {
        let game =
            json!({"name": "subtraction", "parameters": [{"name": "amounts", "value": amounts}], "misere": misere});
        outcome(&host, &json!({"task": "prove", "game": game}))["result"]["text"].as_str().unwrap().to_owned()
    };
    let texts = [statement("1,4", false), statement("1,4", true), statement("1,3", false)];
    assert!(texts[0] != texts[1] && texts[0] != texts[2] && texts[0] == statement("1,4", false), "{texts:?}");
}

#[test]
fn a_proof_may_keep_to_a_part_of_the_game() {
    let host = start(Context::default);
    let ask = |heaps: &str| {
        let task = json!({"task": "prove", "game": {"name": "nim"}, "claim": "n[1] == 1", "where": "n[2] == 1", "heaps": heaps});
        outcome(&host, &task)
    };
    assert_eq!(ask("2")["result"]["proved"], true);
    assert_eq!(ask("3")["result"]["proved"], false);
    assert_eq!(ask("-1")["error"]["message"], "\"Heaps\" is negative or too large");
}

#[test]
fn the_page_opens_on_the_game_that_the_catalog_shows_first() {
    let host = start(Context::default);
    let page = reply(send(&host, &format!("GET / HTTP/1.1\r\nHost: {host}\r\n\r\n")));
    assert!(page.contains(r#"data-first-game="wythoff" data-catalog-value="golden_nugget(7)""#));
}

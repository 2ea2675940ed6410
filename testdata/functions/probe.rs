//! A function that behaves, or misbehaves, as its first argument says.

use std::hint::black_box;
use std::io::{Write, stdin, stdout};

fn echo() {
    std::io::copy(&mut stdin(), &mut stdout()).unwrap();
}

fn report(lines: impl Iterator<Item = String>) {
    println!("{{apiVersion: v1, kind: Report, metadata: {{name: seen}}, seen: {:?}}}", lines.collect::<Vec<_>>());
}

fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(depth + 1)) + 1 } else { depth }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.first().map_or("echo", String::as_str) {
        "echo" => echo(),
        "ignore" => {}
        "garbage" => println!("hello: [world"),
        "spin" => while black_box(true) {},
        "sleep" => std::thread::sleep(std::time::Duration::from_secs(3600)),
        "flood" => loop {
            let _ = stdout().write_all(&[b'#'; 4096]);
        },
        "recurse" => println!("{}", recurse(0)),
        "panic" => panic!("out of ideas"),
        "allocate" => {
            black_box(Vec::<u8>::with_capacity(args[1].parse::<usize>().unwrap() << 20));
            echo();
        }
        "log" => {
            eprintln!("\x1b[2Jhalfway there");
            echo();
        }
        "args" => report(args[1..].iter().cloned()),
        "env" => report(std::env::vars().map(|(name, value)| format!("{name}={value}"))),
        "read" => report(args[1..].iter().map(|path| std::fs::read_to_string(path).unwrap_or("no".into()))),
        "write" => report(args[1..].iter().filter(|path| std::fs::write(path, "").is_ok()).cloned()),
        "reach" => report(args[1..].iter().filter(|place| reaches(place)).cloned()),
        _ => std::process::exit(7),
    }
}

fn reaches(place: &str) -> bool {
    match place.parse::<std::net::SocketAddr>() {
        Ok(address) => std::net::TcpStream::connect(address).is_ok(),
        Err(_) => std::fs::metadata(place).is_ok() || std::fs::write(place, "").is_ok(),
    }
}

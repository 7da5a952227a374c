// Values that move between threads, over-aligned and growing blocks, a panic that unwinds, and a child.
use std::collections::BTreeMap;
use std::sync::mpsc;
use std::{panic, process, thread};

#[repr(align(256))]
#[derive(Clone)]
struct Wide(u8);

thread_local!(static NAME: String = "dropped when the thread ends".to_string());

fn main() {
    let (sender, receiver) = mpsc::channel();
    for seed in 1..=4usize {
        let sender = sender.clone();
        thread::spawn(move || {
            for index in 0..50_000 {
                sender.send(format!("{}", index * seed + NAME.with(String::len))).unwrap();
            }
        });
    }
    drop(sender);
    let mut counts = BTreeMap::new();
    for word in receiver {
        *counts.entry(word).or_insert(0) += 1;
    }
    println!("{}", counts.len());

    let mut wide = Vec::new();
    for index in 0..5000 {
        wide.push(Wide(index as u8));
        assert_eq!(wide.as_ptr() as usize % 256, 0);
    }
    println!("{}", panic::catch_unwind(|| wide.clone()[counts.len()].0).is_err());
    println!("{}", process::Command::new("false").status().unwrap());
}

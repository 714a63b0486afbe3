// Rust's allocations. The comments are as in typed.cpp.
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Default)]
struct Item {
    _id: u64,
    _place: [f64; 2],
}

#[inline(never)]
fn keep<T>(value: &T) {
    unsafe { std::arch::asm!("/* {} */", in(reg) value) }
}

#[inline(never)]
fn pointers() {
    keep(&Box::new(Item::default())); // is: Box<typed::Item>
    keep(&Rc::new(Item::default())); // is: Rc<typed::Item>
    keep(&Arc::new(Some(5u32))); // is: Arc<Option<u32>>
    let callback: fn(u8) -> u8 = |byte| byte;
    keep(&Box::new(callback)); // is: Box<fn(u8) -> u8>
}

#[inline(never)]
fn vectors(count: usize) {
    let mut items = Vec::new();
    let mut triples = Vec::new();
    for _ in 0..count {
        items.push(Item::default()); // is: Vec<typed::Item> storage
        triples.push((0u64, 0u64, 0u64)); // is: Vec<(u64, u64, u64)> storage
    }
    keep(&items.clone()); // is: Vec<typed::Item> storage
    keep(&triples);
    keep(&Vec::<u8>::with_capacity(count)); // is: Vec<u8> storage
    keep(&(0..count).collect::<Vec<_>>()); // is: Vec<usize> storage
    keep(&vec![0u16; count]); // is: Vec<u16> storage
    keep(&VecDeque::<i32>::with_capacity(count)); // is: VecDeque<i32> storage
}

#[inline(never)]
fn strings(count: usize) {
    let mut text = String::from("text"); // is: String
    text.push_str(" that has grown"); // is: String
    keep(&text.clone()); // is: String
    keep(&format!("{} and {}", text, count)); // is: String
    keep(&count.to_string()); // is: String
    keep(&Rc::<str>::from("shared")); // is: Rc<str>
    keep(&Arc::<str>::from("shared")); // is: Arc<str>
    keep(&Rc::<[u8]>::from(text.as_bytes())); // is: Rc<[u8]>
    keep(&vec![1u64, 2, 3]); // may be: [u64; 3]
    let mut texts = Vec::new();
    texts.push(text); // is: Vec<String> storage
    keep(&texts.clone()); // is: Vec<String> storage; String
}

#[inline(never)]
fn maps(count: usize) {
    let mut map = HashMap::new();
    let mut set = HashSet::new();
    let mut tree = BTreeMap::new();
    for key in 0..count {
        map.insert(key, Item::default()); // is: HashMap<usize, typed::Item> storage
        set.insert(key as u16); // is: HashSet<u16> storage
        tree.insert(key, 1u8); // is: BTreeMap<usize, u8> node
    }
    keep(&map.clone()); // is: HashMap<usize, typed::Item> storage
    keep(&set.clone()); // is: HashSet<u16> storage
    keep(&(map, set, tree));
}

fn main() {
    let count = 20 + std::env::args().count();
    pointers();
    vectors(count);
    strings(count);
    maps(count);
}

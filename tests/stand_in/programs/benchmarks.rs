// As benchmarks.cpp. Its client requests come from requests.c.
use std::collections::hash_map::DefaultHasher;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::ffi::CString;
use std::hash::BuildHasherDefault;
use std::os::raw::c_char;
use std::rc::Rc;

extern "C" {
    fn begin_benchmark();
    fn end_benchmark(name: *const c_char);
}

fn scattered(size: usize) -> Vec<u32> {
    let next = |state: &u32| Some(state.wrapping_mul(1664525).wrapping_add(1013904223));
    std::iter::successors(Some(1), next).take(size).collect()
}

fn sorting(size: usize) -> usize {
    let mut numbers = scattered(size);
    numbers.sort();
    numbers[size / 2] as usize
}

fn ordering(size: usize) -> usize {
    let mut counts = BTreeMap::new();
    for number in scattered(size) {
        *counts.entry(number >> 18).or_insert(0) += 1;
    }
    counts.len()
}

fn hashing(size: usize) -> usize {
    let mut counts: HashMap<u32, u32, BuildHasherDefault<DefaultHasher>> = HashMap::default();
    for number in scattered(size) {
        *counts.entry(number >> 18).or_insert(0) += 1;
    }
    counts.len()
}

fn formatting(size: usize) -> usize {
    let words: Vec<_> = scattered(size).iter().map(|n| format!("{:x}", n)).collect();
    words.join(" ").len()
}

fn parsing(size: usize) -> usize {
    let parse = |n: &u32| n.to_string().parse::<usize>().unwrap();
    scattered(size).iter().map(parse).sum()
}

#[inline(never)]
fn fibonacci(n: usize) -> usize {
    if n < 2 {
        n
    } else {
        fibonacci(n - 1) + fibonacci(n - 2)
    }
}

fn recursing(size: usize) -> usize {
    (0..size).map(|i| fibonacci(i % 8)).sum()
}

fn copying(size: usize) -> usize {
    let copies = "x".repeat(size).repeat(100);
    copies.bytes().step_by(64).map(usize::from).sum()
}

fn sieving(size: usize) -> usize {
    let mut is_prime = vec![true; size * 10];
    for factor in (2..).take_while(|factor| factor * factor < size * 10) {
        for n in (factor * factor..size * 10).step_by(factor) {
            is_prime[n] = false;
        }
    }
    is_prime.iter().filter(|&&is| is).count()
}

fn sharing(size: usize) -> usize {
    let owners: Vec<_> = (0..size).map(Rc::new).collect();
    owners.clone().iter().map(|owner| **owner).sum()
}

fn queueing(size: usize) -> usize {
    let heap: BinaryHeap<_> = scattered(size).into_iter().collect();
    heap.into_sorted_vec()[size / 2] as usize
}

type Benchmark = fn(usize) -> usize;

mod __iai_callgrind_wrapper_mod {
    #[inline(never)]
    pub fn measured(benchmark: super::Benchmark, size: usize) -> usize {
        unsafe { std::ptr::read_volatile(&benchmark(size)) }
    }
}

fn main() {
    let benchmarks: [(&str, Benchmark); 10] = [
        ("sorting", sorting),
        ("ordering", ordering),
        ("hashing", hashing),
        ("formatting", formatting),
        ("parsing", parsing),
        ("recursing", recursing),
        ("copying", copying),
        ("sieving", sieving),
        ("sharing", sharing),
        ("queueing", queueing),
    ];
    let arguments: Vec<_> = std::env::args().collect();
    let size = arguments[2].parse().unwrap();
    for &(name, benchmark) in &benchmarks {
        if arguments[1] == name {
            __iai_callgrind_wrapper_mod::measured(benchmark, size);
        } else if arguments[1] == "all" {
            let label = CString::new(name).unwrap();
            unsafe { begin_benchmark() };
            __iai_callgrind_wrapper_mod::measured(benchmark, size);
            unsafe { end_benchmark(label.as_ptr()) };
        }
    }
}

// A linker can merge the code that copies these two vectors, but not the code of their table.
use std::hint::black_box;

fn main() {
    let counts = vec![black_box(1u32); 4];
    let shares = vec![black_box(1f32); 4];
    black_box(shares.clone());
    black_box(vec![counts; black_box(3)]);
}

fn main() {
    // The lessons are compiled in, and cargo does not know that by itself.
    println!("cargo::rerun-if-changed=lessons");
}

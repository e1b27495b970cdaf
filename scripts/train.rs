//! Trains the weights of the learned orders, and writes them to `data/orders`.
//!
//! `cargo run --release --example train [GAME …]`, where a game is `aces`, `cram` or `sprouts`.

use std::error::Error;
use std::path::Path;

const SEED: u64 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    let mut games: Vec<_> = std::env::args().skip(1).collect();
    if games.is_empty() {
        games = ["aces", "cram", "sprouts"].map(String::from).into();
    }
    for game in games {
        let files = nimtab::internals::train(&game, SEED)?;
        if files.is_empty() {
            return Err(format!("{game} has no learned order; aces, cram and sprouts have").into());
        }
        for (name, weights) in files {
            let file =
                Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("data/orders/{name}.bin"));
            std::fs::write(&file, weights)?;
            println!("{}", file.display());
        }
    }
    Ok(())
}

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
        let weights = nimtab::internals::train(&game, SEED)?;
        let weights =
            weights.ok_or(format!("{game} has no learned order; aces, cram and sprouts have"))?;
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("data/orders/{game}.bin"));
        std::fs::write(&file, weights)?;
        println!("{}", file.display());
    }
    Ok(())
}

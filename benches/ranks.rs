//! How much sooner a search ends on many ranks, counted in options on a made-up network.
//!
//! `cargo bench --bench ranks -- S27 outcome 4,16,64 3` gives the position, the column, the numbers of
//! ranks and the number of seeds. The speed-up is the options of one rank alone, over those
//! of the busiest rank.

use std::error::Error;

use nimtab::internals::Simulation;
use nimtab::{Column, Position, Solver};

/// About a millisecond of Sprouts, which is much for the network of a cluster.
const LONGEST_DELAY: u64 = 500;

#[allow(clippy::cast_precision_loss)]
fn main() -> Result<(), Box<dyn Error>> {
    let given: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let argument = |place: usize, default| given.get(place).map_or(default, String::as_str);
    let positions =
        argument(0, "S22").split(',').map(str::parse).collect::<Result<Vec<Position>, _>>()?;
    let column = Column::ALL.iter().find(|column| column.name() == argument(1, "outcome"));
    let (columns, seeds) = ([*column.ok_or("no such column")?], argument(3, "3").parse::<u64>()?);
    let run = |ranks, seed| {
        let simulation =
            Simulation { ranks, threads: 1, seed, longest_delay: LONGEST_DELAY, room: 1 << 30 };
        simulation.run(|_, solver: &mut Solver| solver.solve(&positions, &columns).unwrap())
    };
    let alone = run(1, 0).remove(0);
    println!("ranks,speed_up,of_each_seed,options_alone,bytes_for_each_option");
    for ranks in argument(2, "4,16").split(',') {
        let (mut speed_ups, mut options, mut bytes) = (Vec::new(), 0, 0);
        for seed in 0..seeds {
            let all = run(ranks.parse()?, seed);
            assert_eq!(all[0].result, alone.result);
            let busiest = all.iter().map(|rank| rank.options).max().unwrap_or(0);
            speed_ups.push(alone.options as f64 / busiest as f64);
            options += all.iter().map(|rank| rank.options).sum::<u64>();
            bytes += all.iter().map(|rank| rank.bytes).sum::<u64>();
        }
        let mean = speed_ups.iter().product::<f64>().powf(1.0 / seeds as f64);
        let each: Vec<_> = speed_ups.iter().map(|speed_up| format!("{speed_up:.1}")).collect();
        let traffic = bytes as f64 / options as f64;
        println!("{ranks},{mean:.1},{},{},{traffic:.2}", each.join(" "), alone.options);
    }
    Ok(())
}

//! `--mpi` under MPICH's `mpirun` and under Slurm, on loopback.
//!
//! The program is the one that `NIMTAB_MPI` names, or else this build's, which then needs the feature.

use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use crate::program::Desk;
use crate::slurm::cluster::Cluster;

/// A shell line starts with this. `ranks N ARGUMENTS…` runs `$M` on N ranks of one thread.
const PRELUDE: &str = r#"M=${NIMTAB_MPI:-$(command -v nimtab)}; export UCX_TLS=self,sm
launch() { mpirun.mpich -launcher fork -iface lo -hosts 127.0.0.1 "$@"; }
ranks() { n=$1; shift; launch -n $n "$M" "$@" --mpi --threads 1; }
"#;
const HOPELESS: &str = "solve S5 S90 --columns outcome --store s";
const KNOWN_ROWS: &str = "position,outcome\nS5,N\nS90,?\n";

#[track_caller]
fn expect(desk: &Desk, line: &str, status: i32, message: &str) -> String {
    let run = desk.run(&format!("{PRELUDE}{line}"));
    let is_said_once = message.is_empty() || run.err.matches(message).count() == 1;
    assert!(run.status == status && is_said_once, "{line}: {} {}", run.status, run.err);
    run.out
}

/// Starts 4 ranks, and waits until each has stored some results. The file `pid-R` has the process of rank R.
fn start(desk: &Desk, arguments: &str) -> Child {
    let rank = r#"sh -c 'echo $$ >pid-$PMI_RANK; exec "$@"' -"#;
    let line = format!(r#"{PRELUDE}launch -n 4 {rank} "$M" {arguments} --mpi --threads 1"#);
    let mut job = desk.shell(&line).spawn().unwrap();
    let has_results = |rank| {
        let file = desk.path(&format!("s/rank-{rank}/results.nimtab"));
        file.metadata().is_ok_and(|file| file.len() > 20_000)
    };
    while !(0..4).all(has_results) {
        assert_eq!(job.try_wait().unwrap(), None, "{line}");
        sleep(Duration::from_millis(10));
    }
    job
}

/// The options of all ranks, by the last line of `--progress`.
fn options(messages: &str) -> u64 {
    let (_, rest) = messages.split_once(" ranks made ").unwrap_or_else(|| panic!("{messages}"));
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs MPICH"]
fn four_ranks_write_the_table_of_one_process() {
    let desk = Desk::new();
    desk.write("game.txt", "end:\na: end, S9\nb: a + S4, *2\n");
    for arguments in [
        "sprouts --max 16 --columns outcome,grundy,winning_move",
        "solve S9 cram:4x7 aces:3x5 S5+T7 --misere",
        "boards cram --max 5x7 --grid --format markdown",
        "solve cram:3x7 aces:3x9 cram:4x5+aces:4x5",
        "solve S10 --explain",
        "ruleset game.txt --columns nim_values",
    ] {
        let table = desk.output(&format!("nimtab {arguments}"));
        assert_eq!(expect(&desk, &format!("ranks 4 {arguments}"), 0, ""), table);
    }
    expect(&desk, "ranks 4 solve S14 --out table --proof proof && nimtab verify proof", 0, "");
    assert_eq!(desk.read("table"), desk.output("nimtab solve S14"));
}

#[test]
#[ignore = "needs MPICH"]
fn a_job_whose_rank_is_killed_resumes_on_other_ranks_and_gives_one_certificate() {
    let (desk, line) = (Desk::new(), "solve S21 S12 --columns outcome --store s --progress 1h");
    let job = start(&desk, line);
    desk.output("kill -9 $(cat pid-2)");
    assert!(!job.wait_with_output().unwrap().status.success());
    let table = "position,outcome\nS21,N\nS12,P\n";
    assert_eq!(expect(&desk, &format!("ranks 3 {line}"), 0, "3 ranks made"), table);
    let again = desk.run(&format!("{PRELUDE}ranks 5 {line}"));
    assert_eq!((again.status, &again.out[..], options(&again.err)), (0, table, 0));
    desk.output("nimtab merge s --out all");
    assert_eq!(
        desk.output("nimtab solve S21 S12 --columns outcome --store all --proof proof"),
        table
    );
    desk.expect("nimtab verify proof", 0, "");
}

#[test]
#[ignore = "needs MPICH"]
fn a_signal_to_one_rank_or_a_time_limit_ends_all_with_the_known_rows() {
    for rank in [0, 3] {
        let desk = Desk::new();
        let job = start(&desk, HOPELESS);
        desk.output(&format!("kill $(cat pid-{rank})"));
        let run = job.wait_with_output().unwrap();
        let [out, err] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!((run.status.code(), &out[..]), (Some(3), KNOWN_ROWS), "{err}");
        assert_eq!(err.matches("SIGTERM stopped the work").count(), 1, "{err}");
    }
    let line = format!("{PRELUDE}ranks 4 {HOPELESS} --time-limit $LIMIT");
    Desk::new().stopped(&line, "time limit stopped the work", |table| table == KNOWN_ROWS);
}

#[test]
#[ignore = "needs MPICH"]
fn a_build_with_mpi_goes_on_after_a_hangup_under_nohup() {
    let line = r#"nohup "$M" solve S90 --store s & until [ -s s/results.nimtab ]; do sleep 0.1; done
        kill -HUP $!; sleep 0.2; kill $!; wait $!"#;
    expect(&Desk::new(), line, 3, "incomplete: SIGTERM stopped the work");
}

#[test]
#[ignore = "needs MPICH"]
fn mistakes_are_refused_once_and_by_their_cause() {
    let desk = Desk::new();
    desk.output("mkdir a b && echo 'x: S9' >a/game && echo 'x: S8' >b/game && : >file");
    let pair =
        |first: &str, second: &str| format!("launch -n 1 {first} --mpi : -n 1 {second} --mpi");
    let with_file = |folder: &str| format!(r#"-wdir {folder} "$M" solve @x --ruleset game"#);
    let other_build = r#"cp "$M" other && echo >>other && "#.to_owned();
    for (line, status, message) in [
        (other_build + &pair(r#""$M" solve S9"#, "./other solve S9"), 2, "different builds"),
        (pair(r#""$M" solve S9"#, r#""$M" solve S8"#), 2, "ranks 0 and 1 have different arguments"),
        (pair(&with_file("a"), &with_file("b")), 2, "ranks 0 and 1 have read different files"),
        (pair(&with_file("a"), &with_file(".")), 4, "rank 1: cannot read game"),
        ("echo S9 | ranks 2 solve".into(), 2, "cannot do with standard input"),
        (r#"OMPI_COMM_WORLD_SIZE=4 "$M" solve S9 --mpi"#.into(), 2, "finds itself rank 0 of 1"),
        ("ranks 3 heaps kayles --max 5".into(), 2, "has no search"),
        ("ranks 3 solve T5 '*2'".into(), 2, "has no search"),
        ("ranks 3 boards wythoff --max 3x3".into(), 2, "has no search"),
        ("ranks 3 solve S9+".into(), 2, "position 1"),
        ("ranks 3 solve S9 --store file".into(), 4, "cannot use the store"),
        ("ranks 3 solve S90 --out file/table".into(), 4, "cannot write"),
    ] {
        assert_eq!(expect(&desk, &line, status, message), "", "{line}");
    }
}

/// The script is the one in the docs.
#[test]
#[ignore = "needs MPICH and Slurm"]
fn slurm_runs_the_batch_script_of_the_docs() {
    let (cluster, desk) = (Cluster::start(""), Desk::new());
    let script =
        include_str!("../../docs/clusters.md").split("```").find(|block| block.contains("#SBATCH"));
    desk.write("job.sh", script.unwrap().trim_start_matches("sh\n").replace("S51", "S17"));
    let slurm = format!(r#"{}PATH=$(dirname "$M"):$PATH; "#, cluster.environment());
    let grant = "--nodes 1 --ntasks-per-node 4 --cpus-per-task 1 --mem 2000M --time 10";
    expect(
        &desk,
        &format!("{slurm}sbatch {grant} --wait --output log job.sh || ! cat log >&2"),
        0,
        "",
    );
    assert_eq!(desk.read("S17.csv"), desk.output("nimtab solve S17 --columns outcome"));
    assert!(desk.read("log").contains("4 ranks made"), "{}", desk.read("log"));
    desk.expect("nimtab verify S17.proof", 0, "");
    let alone = desk.run(&format!(r#"{PRELUDE}{slurm}srun --mpi=none -n 2 "$M" solve S9 --mpi"#));
    assert!(alone.status == 2 && alone.err.contains("srun started 2 processes"), "{}", alone.err);
}

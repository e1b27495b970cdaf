//! Tells whether this process was started by a launcher of the MPI that it was built with.

use crate::cli::failure::Failure;

/// The variables in which launchers give the number of ranks. An `mpirun` within a step of Slurm sets
/// one of the first two.
const SIZES: [(&str, &str); 3] = [
    ("OMPI_COMM_WORLD_SIZE", "Open MPI's mpirun"),
    ("PMI_SIZE", "a launcher that speaks PMI, as MPICH's mpirun and srun --mpi=pmi2 do,"),
    ("SLURM_STEP_NUM_TASKS", "srun"),
];

/// For a process that MPI calls rank 0 of 1, which it also does if it cannot talk to the launcher.
pub(super) fn require_alone(library: &str) -> Result<(), Failure> {
    let given = |&(variable, launcher)| {
        Some((std::env::var(variable).ok()?.parse::<u64>().ok()?, launcher))
    };
    let Some((ranks @ 2.., launcher)) = SIZES.iter().find_map(given) else { return Ok(()) };
    Err(Failure::Input(format!(
        "--mpi: {launcher} started {ranks} processes, but each finds itself rank 0 of 1. This nimtab \
         was built with {library}: start it by that MPI's mpirun, or by srun with the --mpi=pmi2 or \
         --mpi=pmix that suits it"
    )))
}

//! A real Slurm of one node, on loopback and in a temporary folder. It needs root, and Debian's
//! `slurm-wlm` and `munge`. It has no control groups, so memory is granted but not enforced.

use std::fs::File;
use std::net::{IpAddr, Ipv4Addr, TcpListener, ToSocketAddrs};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::program::Desk;

/// The node has these, whatever the machine has.
pub const CPUS: usize = 4;
pub const MEGABYTES_PER_CPU: usize = 200;

/// Ends its jobs and its daemons when it is dropped, and so also when a test fails.
pub struct Cluster {
    folder: Desk,
    daemons: Vec<(&'static str, Child)>,
}

/// What Slurm's daemons take for their host. They listen at the address of its name.
struct Host {
    name: String,
    address: IpAddr,
    /// The start of a daemon's command line.
    launcher: &'static str,
}

impl Host {
    /// The machine, if its name resolves to loopback. If not, the daemons get a name that does.
    fn on_loopback(desk: &Desk) -> Self {
        const RENAME: &str = r#"unshare --uts sh -c 'hostname localhost && exec "$@"' -"#;
        let name = desk.output("uname -n").trim().to_owned();
        let found = (name.as_str(), 0).to_socket_addrs().into_iter().flatten();
        let addresses: Vec<_> = found.map(|found| found.ip()).filter(IpAddr::is_ipv4).collect();
        if !addresses.is_empty() && addresses.iter().all(IpAddr::is_loopback) {
            return Self { name, address: addresses[0], launcher: "" };
        }
        let run = desk.run(&format!("{RENAME} true"));
        assert!(
            run.status == 0,
            "Slurm would listen beyond loopback: let {name} resolve to 127.0.0.1 in /etc/hosts, or \
             allow `unshare --uts`\n{}",
            run.err
        );
        Self { name: "localhost".into(), address: Ipv4Addr::LOCALHOST.into(), launcher: RENAME }
    }
}

/// A port that no other test is given. It lies below those that the system hands out, since the
/// connections of another cluster could take one of those before the daemon has started.
fn free_port(address: IpAddr) -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(20_000);
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Relaxed)).take(1000);
    ports.find(|&port| TcpListener::bind((address, port)).is_ok()).unwrap()
}

impl Cluster {
    /// `settings` are further lines of `slurm.conf`.
    pub fn start(settings: &str) -> Self {
        let mut cluster = Self { folder: Desk::new(), daemons: Vec::new() };
        let is_ready =
            cluster.folder.run("[ $(id -u) = 0 ] && type munged slurmctld slurmd sbatch");
        assert!(is_ready.status == 0, "this test needs root, munge and Slurm\n{}", is_ready.out);
        let Host { name, address, launcher } = Host::on_loopback(&cluster.folder);
        let name = name.split('.').next().unwrap();
        let [controller, node] = [(); 2].map(|()| free_port(address));
        let folder = cluster.folder.0.path().display().to_string();
        let config = format!(
            "ClusterName=test
             SlurmctldHost={name}({address})
             SlurmctldPort={controller}
             SlurmdPort={node}
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
             SlurmUser=root
             AuthInfo=socket={folder}/munge.socket
             StateSaveLocation={folder}/state
             SlurmdSpoolDir={folder}/spool
             SlurmctldPidFile={folder}/slurmctld.pid
             SlurmdPidFile={folder}/slurmd.pid
             SlurmctldLogFile={folder}/slurmctld.log
             SlurmdLogFile={folder}/slurmd.log
             MailProg=/bin/true
             ProctrackType=proctrack/linuxproc
             TaskPlugin=task/none
             JobAcctGatherType=jobacct_gather/none
             SelectType=select/cons_tres
             SelectTypeParameters=CR_Core_Memory
             DefMemPerCPU={MEGABYTES_PER_CPU}
             SchedulerParameters=batch_sched_delay=0,sched_interval=1
             SlurmdParameters=config_overrides
             NodeName=node NodeHostname={name} NodeAddr={address} CPUs={CPUS} RealMemory=4000
             PartitionName=all Nodes=node Default=YES
             {settings}\n"
        );
        cluster.folder.write("slurm.conf", config);
        cluster.folder.output("mkdir state spool && mungekey --create --keyfile munge.key");

        // Only --force lets munged have its socket in a private folder.
        let files =
            ["key-file=$PWD/munge.key", "socket=$PWD/munge.socket", "pid-file=$PWD/munged.pid"];
        let munge = format!("-F --force --seed-file=$PWD/munge.seed --{}", files.join(" --"));
        cluster.spawn("", "munged", &munge);
        cluster.wait_until("munge --no-input --socket munge.socket");
        cluster.spawn(launcher, "slurmctld", "-D");
        cluster.wait_until("scontrol ping | grep -q UP");
        cluster.spawn(launcher, "slurmd", "-D -N node");
        cluster.wait_until("sinfo --noheader --format %t | grep -qx idle");
        cluster
    }

    /// The start of a shell line whose Slurm commands go to this cluster and to no other.
    pub fn environment(&self) -> String {
        let inherited = r"$(env | sed -n 's/^\(S\(LURM\|BATCH\|QUEUE\|CANCEL\)_[A-Z_]*\)=.*/\1/p')";
        let config = self.folder.path("slurm.conf");
        format!("unset {inherited}; export SLURM_CONF='{}'\n", config.display())
    }

    /// Waits until every job has ended.
    pub fn drain(&self) {
        self.wait_until(IS_EMPTY);
    }

    /// Runs the shell line again and again, until it succeeds.
    #[track_caller]
    pub fn wait_until(&self, line: &str) {
        let logs =
            || self.folder.run(&format!("{}tail -n 20 *.out; squeue", self.environment())).out;
        assert!(self.comes_true(line, Duration::from_secs(900)), "never true: {line}\n{}", logs());
    }

    fn comes_true(&self, line: &str, patience: Duration) -> bool {
        let (line, start) = (self.environment() + line, Instant::now());
        while self.folder.run(&line).status != 0 {
            if start.elapsed() > patience {
                return false;
            }
            sleep(Duration::from_millis(200));
        }
        true
    }

    /// A daemon stays in the foreground, where Ctrl-C reaches it too.
    fn spawn(&mut self, launcher: &str, daemon: &'static str, options: &str) {
        let line = format!("{}exec {launcher} {daemon} {options} 2>&1", self.environment());
        let log = File::create(self.folder.path(&format!("{daemon}.out"))).unwrap();
        let mut shell = self.folder.shell(&line);
        shell.stdin(Stdio::null()).stdout(log).stderr(Stdio::null());
        self.daemons.push((daemon, shell.spawn().unwrap()));
    }
}

const IS_EMPTY: &str = r#"jobs=$(squeue --noheader) && [ -z "$jobs" ]"#;

impl Drop for Cluster {
    fn drop(&mut self) {
        // A job's processes would outlive the daemons.
        if self.daemons.iter().any(|(daemon, _)| *daemon == "slurmd") {
            let cancel = format!("scancel --user root; {IS_EMPTY}");
            self.comes_true(&cancel, Duration::from_secs(60));
        }
        for (daemon, child) in self.daemons.iter_mut().rev() {
            if self.folder.run(&format!("kill $(cat {daemon}.pid)")).status != 0 {
                _ = child.kill();
            }
            _ = child.wait();
        }
    }
}

//! What `signal_hook` has no safe call for.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use signal_hook::low_level;

static HAS_ALLOCATION_FAILED: AtomicBool = AtomicBool::new(false);

/// Whether the signal is ignored, as `nohup` leaves SIGHUP and a script's `&` leaves SIGINT.
pub(crate) fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Gives SIGHUP back what it had at the start. UCX, a library under most builds of MPI, takes it for
/// itself as soon as it is loaded, even under `nohup`.
#[cfg(all(feature = "mpi", target_os = "linux"))]
pub(crate) fn reclaim_hangup() {
    static WAS_IGNORED: AtomicBool = AtomicBool::new(false);
    extern "C" fn look() {
        WAS_IGNORED.store(is_ignored(libc::SIGHUP), Relaxed);
    }
    /// The loader calls this before it starts any library.
    #[used]
    #[unsafe(link_section = ".preinit_array")]
    static LOOK: extern "C" fn() = look;
    let action = if WAS_IGNORED.load(Relaxed) { libc::SIG_IGN } else { libc::SIG_DFL };
    // SAFETY: neither action is a handler.
    unsafe { libc::signal(libc::SIGHUP, action) };
}

/// From now on a thread whose allocation fails is held, so that another can see
/// [`has_allocation_failed`] and end the process in good order. If none does within a second, the
/// process exits with status 3.
pub(crate) fn catch_failed_allocation() -> io::Result<()> {
    // The handler must not be the first to ask, since that allocates.
    super::address_space::cap();
    // SAFETY: zeros are a valid `sigaction`, and the handler takes no lock and allocates nothing.
    let result = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_abort as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGABRT, &raw const action, std::ptr::null_mut())
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub(crate) fn has_allocation_failed() -> bool {
    HAS_ALLOCATION_FAILED.load(Relaxed)
}

/// Stable Rust has no hook for a failed allocation: it aborts. Such an abort is told from any other
/// by the error number that the allocator has left. A backtrace overwrites that number, so under a
/// `ulimit` any abort outside a panic is taken for one, unless another process has sent it.
extern "C" fn on_abort(signal: i32, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    const MESSAGE: &str = "error: incomplete: the memory ran out; give the job more, or split it\n";
    let is_lacking = io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory;
    let is_capped = super::address_space::cap().is_some() && !std::thread::panicking();
    // SAFETY: with SA_SIGINFO the system passes a valid `siginfo_t`, which names the sender.
    let is_from_here = unsafe { (*info).si_pid() == libc::getpid() };
    if is_from_here && (is_lacking || is_capped) {
        HAS_ALLOCATION_FAILED.store(true, Relaxed);
        std::thread::sleep(Duration::from_secs(1));
        // SAFETY: the pointer and the length are those of one string.
        unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
        low_level::exit(3);
    }
    _ = low_level::emulate_default_handler(signal);
}

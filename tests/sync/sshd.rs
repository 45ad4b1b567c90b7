//! A real sshd on loopback, with the test's own keys.

use std::net::TcpListener;
use std::process::{Child, Stdio};

use crate::support::{Home, eventually};

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Makes `there` a host of that name for `here`, whose ssh knows no other hosts. Its logins get
/// that home and a bare PATH. `more` is added to the server's config.
pub fn serve(here: &Home, there: &Home, name: &str, more: &str) -> Running {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let near = here.path("").display().to_string();
    let far = there.path("").display().to_string();
    here.sh("[ -e key ] || ssh-keygen -q -t ed25519 -N '' -f key");
    there.write("authorized_keys", here.read("key.pub"));
    there.sh("ssh-keygen -q -t ed25519 -N '' -f host; mkdir -p /run/sshd 2>/dev/null || :");
    let profile = std::env::var("LLVM_PROFILE_FILE").unwrap_or_default();
    there.write(
        "sshd_config",
        format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {far}host\nAuthorizedKeysFile {far}authorized_keys\n\
             StrictModes no\nPidFile none\nPermitUserRC no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n\
             SetEnv HOME={far} PATH=/usr/bin:/bin TZ=UTC LLVM_PROFILE_FILE={profile}\n{more}\n"
        ),
    );
    here.append(
        "ssh_config",
        format!(
            "Host {name}\nHostName 127.0.0.1\nPort {port}\nIdentityFile {near}key\nIdentitiesOnly yes\n\
             UserKnownHostsFile /dev/null\nStrictHostKeyChecking no\nLogLevel ERROR\n"
        ),
    );
    for program in ["ssh", "scp"] {
        let script = format!("exec /usr/bin/{program} -F {near}ssh_config \"$@\"");
        here.write_script(&format!("bin/{program}"), &script);
    }
    let mut sshd = there.command("/usr/sbin/sshd");
    sshd.args(["-D", "-f", &format!("{far}sshd_config"), "-E", &format!("{far}sshd.log")]);
    let sshd = Running(sshd.stderr(Stdio::null()).spawn().unwrap());
    eventually("sshd", || there.read("sshd.log").contains("listening"));
    sshd
}

/// Counts the logins that a host has let in.
pub fn logins(there: &Home) -> usize {
    there.read("sshd.log").matches("Accepted publickey").count()
}

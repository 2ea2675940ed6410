//! SSH, against a real sshd that the test starts for each connection.

use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};

use crate::http::listen;
use crate::site::{APP, Site, User};
use crate::support::{run, tool};

struct Host {
    site: Site,
    port: u16,
    account: String,
}

impl Host {
    /// It accepts the key `good`, and not `bad`.
    fn start(settings: &str) -> Host {
        let site = Site::new();
        for key in ["host", "good", "bad"] {
            run(site.tree.command(tool("ssh-keygen")).args(["-qt", "ed25519", "-N", "", "-f", key])).success();
        }
        let root = site.tree.root();
        let (root, path) = (root.display(), std::env::var("PATH").unwrap());
        let keys = format!("HostKey {root}/host\nAuthorizedKeysFile {root}/good.pub\nAuthenticationMethods publickey");
        let config = site.tree.write("sshd_config", format!("{keys}\nStrictModes no\nSetEnv PATH={path}\n{settings}"));
        // Started by root, sshd needs this folder, which its service would have made.
        let _ = std::fs::create_dir("/run/sshd");
        let sshd = Some("/usr/sbin/sshd".into()).filter(|path: &std::path::PathBuf| path.exists());
        let sshd = sshd.unwrap_or_else(|| tool("sshd"));
        let port = listen(move |stream| {
            let socket = || OwnedFd::from(stream.try_clone().unwrap());
            let mut command = Command::new(&sshd);
            command.args(["-ie", "-f"]).arg(&config).stdin(socket()).stdout(socket()).stderr(Stdio::null());
            command.status().unwrap();
        });
        Host { site, port, account: run(Command::new("id").arg("-un")).success().trim().to_owned() }
    }

    fn command(&self, key: &str) -> String {
        let root = self.site.tree.root();
        let known = format!("-o StrictHostKeyChecking=no -o UserKnownHostsFile={}/known", root.display());
        format!("ssh -F none -o BatchMode=yes -o IdentitiesOnly=yes {known} -i {}", root.join(key).display())
    }

    fn url(&self, rest: &str) -> String {
        format!("ssh://{}@127.0.0.1:{}{}{rest}", self.account, self.port, self.site.tree.path(APP).display())
    }

    fn user(&self, rest: &str) -> User {
        let mut user = User::listing(&[&self.url(rest)]);
        user.set("GIT_SSH_COMMAND", self.command("good"));
        user
    }
}

#[test]
fn both_url_forms_and_both_protocols() {
    for settings in ["", "AcceptEnv GIT_PROTOCOL"] {
        let host = Host::start(settings);
        host.user("//base?ref=annotated").compare(".");
        let user =
            User::listing(&[&format!("{}@127.0.0.1:{}//base", host.account, host.site.tree.path(APP).display())]);
        user.configure_git(&format!("[core]\nsshCommand = {} -p {}\n", host.command("good"), host.port)).compare(".");
    }
}

#[test]
fn a_wrapper_script_in_git_ssh() {
    let host = Host::start("");
    let mut user = User::listing(&[&host.url("//base")]);
    let wrapper =
        user.tree.write_executable("my wrapper", format!("#!/bin/sh\nexec {} \"$@\"\n", host.command("good")));
    user.set("GIT_SSH", wrapper).build().has_value("second");
}

#[test]
fn the_cache_serves_only_the_key_that_fetched() {
    let host = Host::start("AcceptEnv GIT_PROTOCOL");
    let mut user = host.user(&format!("//base?ref={}", host.site.first));
    user.build().has_value("first");
    user.set("GIT_SSH_COMMAND", host.command("bad")).build().fails_with("Permission denied");
    user.build_offline().fails_with("not in the cache");
    std::fs::copy(host.site.tree.path("good"), host.site.tree.path("copy")).unwrap();
    user.set("GIT_SSH_COMMAND", host.command("copy")).build_offline().has_value("first");
    host.site.tree.write("good.pub", "");
    user.build().fails_with("Permission denied");
}

#[test]
fn errors_come_from_ssh_and_from_the_server() {
    let host = Host::start("AcceptEnv GIT_PROTOCOL");
    let user = host.user("//base?ref=mian");
    user.build().fails_with("did you mean `main`?");
    user.list(&[&host.url(&format!("?ref={}", "1".repeat(40)))]).build().fails_with("it has no commit");
    let marker = host.site.tree.path("marker");
    let quoted = host.url("").replace("app.git", &format!("a';touch${{IFS}}{};'.git", marker.display()));
    user.list(&[&quoted]).build().fails_with("does not appear to be a git repository");
    assert!(!marker.exists());
}

#[test]
fn a_silent_server_meets_the_deadline() {
    let port = listen(|stream| drop(std::io::copy(&mut &stream, &mut std::io::sink())));
    let mut user = User::listing(&[&format!("ssh://git@127.0.0.1:{port}/{APP}?timeout=1")]);
    user.set("GIT_SSH_COMMAND", "ssh -F none").build().fails_with("it timed out after 1s");
}

#[test]
fn a_deadline_ends_the_ssh_that_a_wrapper_started() {
    let (ended, end) = std::sync::mpsc::channel();
    let port = listen(move |stream| {
        drop(std::io::copy(&mut &stream, &mut std::io::sink()));
        ended.send(()).unwrap();
    });
    let mut user = User::listing(&[&format!("ssh://git@127.0.0.1:{port}/{APP}?timeout=1")]);
    let wrapper = user.tree.write_executable("wrapper", "#!/bin/sh\nssh -F none \"$@\"\nexit $?\n");
    user.set("GIT_SSH", wrapper).build().fails_with("it timed out after 1s");
    end.recv_timeout(std::time::Duration::from_secs(60)).expect("ssh is still connected");
}

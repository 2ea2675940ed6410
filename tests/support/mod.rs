//! Helpers for tests that run the real binary.
#![allow(dead_code, reason = "each test binary uses a different part")]

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const KRMFN: &str = env!("CARGO_BIN_EXE_krmfn");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn testdata(path: &str) -> PathBuf {
    repository().join("testdata").join(path)
}

/// A program that a test needs. Its absence fails the test: `scripts/test` puts them all on PATH.
pub fn tool(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .map(|folder| folder.join(name))
        .find(|candidate| candidate.is_file())
        .unwrap_or_else(|| panic!("`{name}` is not on PATH; run the tests with scripts/test"))
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self.stdout
    }

    /// Standard error of a run that must have been refused: exit 1 and no output.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!((self.code, self.stdout.as_str()), (1, ""), "{}", self.stderr);
        self.stderr
    }
}

pub fn run(command: &mut Command) -> Run {
    run_with_input(command, "")
}

pub fn run_with_input(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// A scratch folder, with a home (and so a cache) of its own beside it.
pub struct Tree {
    scratch: tempfile::TempDir,
}

impl Tree {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let tree = Tree { scratch: tempfile::tempdir().unwrap() };
        std::fs::create_dir(tree.root()).unwrap();
        std::fs::create_dir(tree.home()).unwrap();
        for (path, content) in files {
            tree.write(path, content);
        }
        tree
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join("tree")
    }

    pub fn home(&self) -> PathBuf {
        self.root().with_file_name("home")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn write_executable(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.write(path, content);
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// A command that starts in the tree and sees nothing of the user's environment but PATH.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env_clear().env("HOME", self.home());
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }

    pub fn krmfn(&self, args: &[&str]) -> Run {
        run(self.command(KRMFN).args(args))
    }

    pub fn kustomize(&self, args: &[&str]) -> Run {
        run(self.command(tool("kustomize")).args(args))
    }
}
